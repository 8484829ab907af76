import pytest


@pytest.fixture(scope="module")  # Hypothesis rejects function-scoped fixtures
def write_file(tmp_path_factory):
    """A function that writes text or bytes to a temporary file, and returns its path."""
    directory = tmp_path_factory.mktemp("tables")

    def write_content(content, name="table.csv"):
        path = directory / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content
