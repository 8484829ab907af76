"""Add the README, the changelog and the licence, which are outside docs/, to the MkDocs site."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

PAGE_BY_SOURCE = {"README.md": "index.md", "CHANGELOG.md": "changelog.md", "LICENSE": "licence.md"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    project_directory = Path(config.config_file_path).parent
    for source, page in PAGE_BY_SOURCE.items():
        text = (project_directory / source).read_text(encoding="utf-8")
        files.append(File.generated(config, page, content=rewrite_links(text)))
    return files


def rewrite_links(text: str) -> str:
    """Make links that are relative to the project directory relative to the site's root."""
    for source, page in PAGE_BY_SOURCE.items():
        text = text.replace(f"]({source})", f"]({page})")
    return text.replace("](docs/", "](")
