"""The published criteria, by name."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from attrs import frozen

from .._utils.validation import check_instance
from ..errors import ArgumentError, InputError, format_value
from . import (
    asymmetric,
    entropy_estimators,
    impurities,
    regression,
    significance,
    table_scores,
)
from .base import Impurity, Score, get_display_name
from .decorators import convert_to_score, gain, get_example_call, ratio

_SCORE_CONSTRUCTORS = {"gain": gain, "ratio": ratio}
_MAX_PARENTHESES = 8  # limits the recursion on text such as "gain(gain(gain(..."


@frozen
class CatalogueEntry:
    """A published criterion, or the function that creates one from its parameters."""

    value: Impurity | Score | Callable[..., Impurity | Score]

    @property
    def name(self) -> str:
        """The name in ``pt`` and on the command line."""
        return self.value.name if isinstance(self.value, Impurity | Score) else self.value.__name__

    @property
    def usage(self) -> str:
        """Text that ``named`` accepts, with example parameters."""
        return get_example_call(self.value) or self.name

    @property
    def example(self) -> Impurity | Score:
        """The criterion that ``usage`` names."""
        return named(self.usage)

    @property
    def summary(self) -> str:
        """The formula and the concavity: the first paragraph of the docstring."""
        paragraph, _, _ = (self.value.__doc__ or "").partition("\n\n")
        return " ".join(paragraph.split())

    @property
    def source(self) -> str:
        """The publications: the docstring's last section, ``References``."""
        _, _, references = (self.value.__doc__ or "").partition("References:")
        return " ".join(references.split()).removesuffix(".")


_ENTRIES = [
    CatalogueEntry(impurities.entropy),
    CatalogueEntry(impurities.gini),
    CatalogueEntry(impurities.misclassification),
    CatalogueEntry(impurities.tsallis),
    CatalogueEntry(impurities.renyi),
    CatalogueEntry(impurities.dkm),
    CatalogueEntry(impurities.ordinal_gini),
    CatalogueEntry(asymmetric.asymmetric_entropy),
    CatalogueEntry(asymmetric.off_centred_entropy),
    CatalogueEntry(asymmetric.cost_gini),
    CatalogueEntry(entropy_estimators.mdl),
    CatalogueEntry(entropy_estimators.miller_madow),
    CatalogueEntry(entropy_estimators.miller_madow_fixed),
    CatalogueEntry(entropy_estimators.grassberger),
    CatalogueEntry(table_scores.gain_ratio),
    CatalogueEntry(table_scores.mantaras),
    CatalogueEntry(table_scores.symmetric_uncertainty),
    CatalogueEntry(table_scores.twoing),
    CatalogueEntry(table_scores.hellinger),
    CatalogueEntry(table_scores.kolmogorov_smirnov),
    CatalogueEntry(table_scores.ort),
    CatalogueEntry(significance.chi_square),
    CatalogueEntry(significance.g_statistic),
    CatalogueEntry(significance.chaid),
    CatalogueEntry(significance.chaid_bonferroni),
    CatalogueEntry(regression.variance),
    CatalogueEntry(regression.friedman_mse),
    CatalogueEntry(regression.poisson),
    CatalogueEntry(regression.absolute_error),
]

CATALOGUE = {entry.name: entry for entry in _ENTRIES}
"""The entry of each published criterion, by name."""

_ALIASES = {
    "chi2": "chi_square",
    "information_gain": "entropy",
    "ks": "kolmogorov_smirnov",
    "log_loss": "entropy",
    "mae": "absolute_error",
    "mse": "variance",
    "off_centered_entropy": "off_centred_entropy",
    "rényi": "renyi",
    "squared_error": "variance",
}


def named(text: str) -> Impurity | Score:
    """The published criterion that ``text`` names. Parameters are parsed as literals, never run.

    Args:
        text: ``name``, ``name(parameters)`` or ``name:parameters``, optionally inside ``gain(...)``
            or ``ratio(...)``. In the name, case is ignored and hyphens equal underscores.

    Raises:
        InputError: If the name is unknown or the parameters are invalid.

    Examples:
        >>> from puretree.criteria import named
        >>> named("gain-ratio"), named("tsallis:1.5"), named("ratio(renyi(alpha=0.5))")
        (gain_ratio, tsallis(q=1.5), ratio(renyi(alpha=0.5)))
    """
    check_instance("text", text, str, "Pass the name of a criterion, such as 'gini'.")
    name, arguments = _split_call(text)
    if name in _SCORE_CONSTRUCTORS and arguments and text.count("(") <= _MAX_PARENTHESES:
        return _SCORE_CONSTRUCTORS[name](named(arguments))
    entry = _get_entry(name)
    if entry is None:
        raise InputError(f"Unknown criterion {format_value(text)}.", _suggest_names(name))
    if not isinstance(entry.value, Impurity | Score):
        return _call_factory(entry, arguments, text)
    if arguments != "":
        raise InputError(
            f"The criterion {entry.name} has no parameters; got {format_value(text)}.",
            f"Use {entry.name}.",
        )
    return entry.value


def find_catalogue_name(score: Score) -> str | None:
    """The text from which ``named`` creates an equal score, if it is a published one."""
    name = get_display_name(score)
    with suppress(InputError):
        if convert_to_score(named(name)) == score:  # a user's function may have a published name
            return name
    return None


def _split_call(text: str) -> tuple[str, str | None]:
    """The normalized name, and the text of the arguments or ``None`` if that is not closed."""
    match = re.fullmatch(r"([^(:]*)(?:\((.*)\)|:(.*))?", text.strip(), re.DOTALL)
    if match is None:
        return _normalize_name(text.partition("(")[0]), None
    return _normalize_name(match[1]), (match[2] or match[3] or "").strip()


def _normalize_name(name: str) -> str:
    return re.sub(r"[-\s]+", "_", name.strip().lower().removeprefix("pt."))


def _get_entry(name: str) -> CatalogueEntry | None:
    return CATALOGUE.get(_ALIASES.get(name, name))


def _suggest_names(name: str) -> str:
    entries = map(_get_entry, get_close_matches(name, [*CATALOGUE, *_ALIASES], n=3))
    usages = dict.fromkeys(entry.usage for entry in entries if entry)
    return f"Did you mean {' or '.join(usages)}?" if usages else f"Use {', '.join(CATALOGUE)}."


def _call_factory(entry: CatalogueEntry, arguments: str | None, text: str) -> Impurity | Score:
    keywords = None if arguments is None else _parse_arguments(entry.value, arguments)
    if keywords is None:
        raise InputError(
            f"The criterion {format_value(text)} needs its parameters, as literals.",
            f"Write it as in '{entry.usage}'.",
        )
    factory: Callable[..., Impurity | Score] = entry.value
    try:
        return factory(**keywords)
    except ArgumentError as error:
        # The parameter is part of the text, so the command must not print alpha as --alpha.
        raise InputError(f"Invalid criterion {format_value(text)}: {error}") from None


def _parse_arguments(factory: Callable[..., Any], arguments: str) -> dict[str, Any] | None:
    """The literals in ``arguments`` by parameter name, or ``None`` if they are no valid call."""
    with suppress(SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        call = ast.parse(f"f({arguments})", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            positional = map(ast.literal_eval, call.args)
            keywords = {str(item.arg): ast.literal_eval(item.value) for item in call.keywords}
            return inspect.signature(factory).bind(*positional, **keywords).arguments
    return None
