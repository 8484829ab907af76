"""The files that the command writes."""

import os
import sys
from pathlib import Path

import pytest
from command_line import run_command, write_file


def test_failed_write_keeps_old_file(monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    write_file("tree.json", "old")
    run_command("grow")  # so that any compiled code is cached while files can still be written
    monkeypatch.setattr(os, "replace", raise_disk_full)
    assert (
        "Cannot write tree.json: No space"
        in run_command("grow --save tree.json", exit_code=1).stderr
    )
    assert Path("tree.json").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="has no POSIX permissions")
def test_new_file_follows_umask_and_old_file_keeps_mode():
    Path("old.json").touch(0o600)
    umask = os.umask(0o027)
    try:
        run_command("grow --save new.json --picture new.svg")
        run_command("grow --save old.json")
    finally:
        os.umask(umask)
    modes = [Path(name).stat().st_mode & 0o777 for name in ("new.json", "new.svg", "old.json")]
    assert modes == [0o640, 0o640, 0o600]
