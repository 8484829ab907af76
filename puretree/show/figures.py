"""The Matplotlib code that all plots have in common: axes, fonts and saving."""

import io
from collections.abc import Callable, Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .._utils.extras import import_optional
from .._utils.files import write_file_atomically
from ..errors import ArgumentError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FilePath: TypeAlias = str | PathLike[str]

POINTS_PER_INCH = 72
TEXT_COLOR = "#1a1a1a"

# The image formats. Without a date in its metadata, the same figure always gives the same file.
_METADATA_BY_FORMAT = {"svg": {"Date": None}, "png": None, "pdf": {"CreationDate": None}}
_MAX_PIXELS = 30e6
_MAX_DPI = 150
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
)


def get_image_format(path: FilePath, argument_name: str = "path") -> str:
    """The image format that the suffix of ``path`` names."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _METADATA_BY_FORMAT:
        requirement = "a file name that ends in .svg, .png or .pdf"
        raise ArgumentError(argument_name, str(path), requirement)
    return suffix


def prepare_axes(path: FilePath | None, ax: Any, **figure_options: Any) -> Any:
    """Validate ``path``, and return ``ax`` or else the axes of a new figure.

    A new figure is registered with pyplot only if there is no ``path``.
    """
    if path is not None:
        get_image_format(path)
        if not Path(path).parent.is_dir():
            raise ArgumentError("path", str(path), "in an existing directory")
    if ax is not None:
        return ax
    if path is None:
        return import_optional("matplotlib.pyplot").figure(**figure_options).add_subplot()
    return import_optional("matplotlib.figure").Figure(**figure_options).add_subplot()


def get_text_properties(font: str | None, texts: Iterable[str] = ()) -> dict[str, Any]:
    """Matplotlib's text properties that render ``texts`` literally, with a CJK font if needed."""
    matplotlib = import_optional("matplotlib")
    installed_fonts = import_optional("matplotlib.font_manager").get_font_names()
    if font is not None and font not in installed_fonts:
        raise ArgumentError(
            "font",
            font,
            "one of matplotlib.font_manager.get_font_names()",
            f"If it is newly installed, delete fontlist-*.json in {matplotlib.get_cachedir()} and "
            "restart Python.",
        )
    families = [font] if font else []
    families += matplotlib.rcParams["font.family"]
    if not all(map(str.isascii, texts)):
        families += [name for name in _CJK_FONTS if name in installed_fonts][:1]
    return {"family": families, "parse_math": False, "usetex": False}


def make_text_measurer(font_families: list[str], font_size: float) -> Callable[..., float]:
    """A cached function from a text and the keywords of a font style to its width in points."""
    text_to_path = import_optional("matplotlib.textpath").text_to_path
    font_manager = import_optional("matplotlib.font_manager")

    @cache
    def measure_text(text: str, **font_style: str) -> float:
        font = font_manager.FontProperties(family=font_families, size=font_size, **font_style)
        width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
        return 1.04 * float(width)  # font hinting can widen a line by a few percent

    return measure_text


def save_figure(ax: Any, path: FilePath | None) -> "Figure":
    """Return the figure of ``ax``, after saving it atomically if there is a ``path``."""
    figure: Figure = ax.figure.figure  # ax.figure may be a subfigure
    if path is not None:
        write_file_atomically(Path(path), _render_figure(figure, get_image_format(path)))
    return figure


def _render_figure(figure: "Figure", image_format: str) -> bytes:
    buffer = io.BytesIO()
    dpi = min(_MAX_DPI, (_MAX_PIXELS / figure.get_size_inches().prod()) ** 0.5)
    metadata = _METADATA_BY_FORMAT[image_format]
    # Without a fixed salt, the identifiers in an SVG file are random.
    with import_optional("matplotlib").rc_context({"svg.hashsalt": "puretree"}):
        figure.savefig(buffer, format=image_format, dpi=dpi, metadata=metadata)
    return buffer.getvalue()
