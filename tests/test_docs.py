"""The manual's links resolve, and the generated API reference covers every public name."""

import html
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import puretree as pt

PROJECT_DIRECTORY = Path(__file__).parent.parent
README = PROJECT_DIRECTORY / "README.md"
MANUAL_PAGES = sorted(PROJECT_DIRECTORY.glob("docs/*.md"))
ALL_PAGES = [README, PROJECT_DIRECTORY / "CHANGELOG.md", *MANUAL_PAGES]


def read_text(path):
    return path.read_text(encoding="utf-8")


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", read_text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def list_public_names(module):
    """The module's ``__all__``, or else the public functions and classes that it defines."""
    if hasattr(module, "__all__"):
        return module.__all__
    return [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
    ]


def collect_public_objects(module):
    """The public objects of a module and of its public submodules, by import path."""
    objects = {}
    for name in list_public_names(module):
        value = getattr(module, name)
        if inspect.ismodule(value):
            objects |= collect_public_objects(value)
        else:
            objects[f"{module.__name__}.{name}"] = value
    return objects


def convert_to_text(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def remove_punctuation(text):
    return re.sub(r"[\W_]", "", text)


def get_parameter_names(value):
    """The parameters of a function or a constructor, or of the function behind a criterion."""
    if not callable(value):
        return []
    function = value.__init__ if inspect.isclass(value) else getattr(value, "function", value)
    if inspect.ismethoddescriptor(function):  # a constructor inherited from a built-in type
        return []
    return [name for name in inspect.signature(function).parameters if name != "self"]


@pytest.fixture(scope="module")
def public_objects():
    estimators = importlib.import_module("puretree.sklearn")
    objects = collect_public_objects(pt) | collect_public_objects(estimators)
    # An object that is exported twice is documented once, under its shortest path.
    longest_first = sorted(objects, key=len, reverse=True)
    path_by_identity = {id(objects[path]): path for path in longest_first}
    return {path: objects[path] for path in path_by_identity.values()}


@pytest.fixture(scope="module")
def reference_entries(tmp_path_factory):
    """The HTML of each entry of the built API reference, by import path."""
    pytest.importorskip("mkdocstrings", reason='needs the docs extra: pip install ".[docs]"')
    site_directory = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site_directory]
    subprocess.run(command, cwd=PROJECT_DIRECTORY, check=True)
    page = read_text(site_directory / "api.html")
    parts = re.split(r'<h\d id="(puretree\.[\w.]+)".*?</h\d>', page, flags=re.DOTALL)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read_text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


def test_readme_links_to_every_page():
    readme = read_text(README)
    assert [page.name for page in MANUAL_PAGES if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", MANUAL_PAGES, ids=lambda page: page.name)
def test_keyword_arguments_in_prose_exist(page):
    for path, arguments in re.findall(r"`pt\.([\w.]+)\((.*?)\)`", read_text(page)):
        parameters = inspect.signature(pkgutil.resolve_name(f"puretree:{path}")).parameters
        assert set(re.findall(r"(\w+)=", arguments)) <= set(parameters), path


def test_reference_has_every_public_name(public_objects, reference_entries):
    assert [path for path in public_objects if path not in reference_entries] == []


def test_reference_shows_every_docstring(public_objects, reference_entries):
    for path, value in public_objects.items():
        if callable(value):
            assert value.__doc__, path
            summary = value.__doc__.split("\n\n")[0]
            entry = convert_to_text(reference_entries[path])
            assert remove_punctuation(summary) in remove_punctuation(entry), path


def test_reference_shows_runtime_signatures(public_objects, reference_entries):
    for path, value in public_objects.items():
        expected_names = get_parameter_names(value)
        if expected_names:
            signature = re.search(r"doc-signature.*?</pre>", reference_entries[path], re.DOTALL)
            assert signature, path
            names = re.findall(r"[(,]\s*\**(\w+)(?=[=,)])", convert_to_text(signature[0]))
            assert [name for name in names if name in expected_names] == expected_names, path


def test_reference_omits_internal_members(reference_entries):
    internal = r"\.(compute_once|\w+_arrays|evaluate_\w+|format_value|compute_split_information)$"
    assert [path for path in reference_entries if re.search(internal, path)] == []
