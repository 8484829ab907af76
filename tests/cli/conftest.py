import sys

import pytest
from command_line import write_file

EXAMPLE_FILES = {
    "fruit.csv": "grams,colour,fruit\n120,red,apple\n130,green,apple\n190,green,pear\n"
    "200,green,pear\n125,red,apple\n210,yellow,pear\n",
    "price.csv": "rooms,price\n1,1.5\n2,1.5\n3,4.5\n4,4.5\n",
    "new.csv": "colour,grams\nred,100\ngreen,300\n",
    "mine.py": "import puretree as pt\nPOWER = 1.5\n\n@pt.impurity\ndef peak(p):\n"
    "    return 1 - (p**POWER).sum(axis=-1)\n\ndef bare(p):\n    return 1 - p.max(axis=-1)\n",
}


@pytest.fixture(autouse=True)
def _enter_example_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The command changes these two.
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    for name, text in EXAMPLE_FILES.items():
        write_file(name, text)
