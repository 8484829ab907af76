"""A warning points to the user's code."""

import contextlib

import numpy as np
import pytest

import puretree as pt
from puretree._utils.warnings import emit_warning


def define_function(module_name):
    namespace = {"__name__": module_name, "emit_warning": emit_warning}
    exec(compile("def warn(warning): emit_warning(warning)", "defined.py", "exec"), namespace)
    return namespace["warn"]


def get_warning_file(function):
    warning = pt.InputWarning("Problem.")
    with pytest.warns(pt.InputWarning) as caught:
        function(warning)
    assert caught[0].message is warning
    return caught[0].filename


def test_emit_warning_skips_package_and_decorator_frames():
    function = define_function("puretree.module")
    decorated = contextlib.contextmanager(lambda: (yield))()(np.errstate(all="ignore")(function))
    assert get_warning_file(decorated) == __file__


@pytest.mark.parametrize("module_name", ["puretree_plugin", "__main__"])
def test_emit_warning_stops_at_other_module(module_name):
    assert get_warning_file(define_function(module_name)) == "defined.py"
