"""The types of criterion: ``Impurity``, and the scores ``TableScore``, ``Gain`` and ``Ratio``."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import ArrayLike

from .._utils.arrays import Array, Floats
from .._utils.numerics import ZERO_GAIN_TOLERANCE
from .._utils.tracing import traced_as_primitive
from .._utils.validation import check_counts, check_float_array
from ..errors import CriterionError, InputTypeError, format_value
from ..information import compute_split_information
from .batching import BatchLog
from .function_adapter import CriterionFunction, FunctionWrapper, InputKind
from .leaf_values import LeafValue, sort_rows
from .statistics import MOMENTS, ClassCounts, NodeStatistics, append_centre

Function: TypeAlias = Callable[..., Any]


@frozen(kw_only=True)
class Domain:
    """The data on which a criterion is defined. Other data is rejected before growing.

    Attributes:
        classes: The required number of classes.
        branches: The maximum number of branches of a split.
        whole_counts: Whether class counts must be integers.
        min_target: The minimum value of a regression target.
    """

    classes: int | None = None
    branches: int | None = None
    whole_counts: bool = False
    min_target: float | None = None


@frozen(kw_only=True)
class Declarations:
    """The properties that the search may rely on. ``pt.impurity`` and ``pt.score`` define them."""

    concave: bool = False
    quasiconvex: bool = False
    ignores_absent_classes: bool = False
    tsallis_order: float | None = None
    linear_in_variance: bool = False


@frozen(slots=False, repr=False)
class FunctionCriterion(FunctionWrapper):
    """A criterion that is defined by a function: an ``Impurity`` or a ``TableScore``."""

    domain: Domain
    declarations: Declarations


@frozen(slots=False, repr=False)
class Impurity(FunctionCriterion):
    """A measure of a node's heterogeneity; lower is purer. Created by ``pt.impurity``."""

    centred: CriterionFunction | None = None
    leaf_value: LeafValue | None = None

    @property
    def concave(self) -> bool:
        """Whether the impurity is declared concave."""
        return self.declarations.concave

    @property
    def of(self) -> InputKind:
        """The kind of input that the function takes, as in ``pt.impurity``."""
        return self.adapter.input_kind

    @traced_as_primitive
    def __call__(self, first: ArrayLike, second: ArrayLike | None = None, /) -> Any:
        """The value of a node, or an array for a batch of probabilities, counts or moments.

        Args:
            first: The class probabilities or counts, the mean, or the targets, according to ``of``.
            second: The variance, or the weights of the targets.
        """
        if self.of == "targets":
            targets = np.asarray(first)
            weights = np.ones(len(targets)) if second is None else np.asarray(second, dtype=float)
            return self.adapter.evaluate_targets(targets, weights)
        if self.of != "moments":
            sums = check_counts("counts", first, dimension_count=1)
        elif second is None:
            raise InputTypeError(
                f"{self.name} takes a mean and a variance; got only {format_value(first)}."
            )
        else:
            sums = np.stack(np.broadcast_arrays(1.0, first, second), axis=-1)
        return _unwrap_scalar(self.evaluate_sums(sums))

    def get_statistics(self, width: int) -> NodeStatistics:
        """The node statistics by which this impurity interprets sums of length ``width``."""
        return MOMENTS if self.of == "moments" else ClassCounts(width)

    def evaluate_sums(self, sums: Floats, centres: Any = None) -> Floats:
        """The value of each node in ``sums[..., :]``. No node may be empty.

        With ``centres``, it uses the centred form, if any, whose values are valid only in a gain.
        """
        adapter = self.adapter
        if self.centred is not None and centres is not None:
            adapter = self.centred
            sums = append_centre(sums, centres)
        # Fortran order keeps each class contiguous, which is what makes sum(axis=-1) fast.
        values = adapter.evaluate(sums.reshape(-1, sums.shape[-1], order="F"))
        return values.reshape(sums.shape[:-1], order="F")

    def evaluate_counts(self, counts: Floats) -> Floats:
        """The value of each node in ``counts[node, class]``, even if the function takes rows."""
        if self.of != "targets" and len(counts):
            return self.evaluate_sums(counts)
        values = np.empty(len(counts))
        for index, node_counts in enumerate(counts):
            labels = np.flatnonzero(node_counts)
            values[index] = self.adapter.evaluate_targets(labels, node_counts[labels])
        return values

    def evaluate_rows(
        self,
        targets: Array,
        weights: Floats,
        statistics: NodeStatistics,
        centre: float | None = None,
    ) -> float:
        """The value of the node that has these rows."""
        if self.of == "targets":
            return self.adapter.evaluate_targets(*sort_rows(targets, weights))
        return float(self.evaluate_sums(statistics.sum_rows(targets, weights), centre))


class Score:
    """The quality of a split. Created by ``pt.score``, ``pt.gain`` or ``pt.ratio``.

    Higher is better, and ``-inf`` rejects the split. In the methods, ``missing`` is the weight of
    the node's rows that are in no branch, because their value is missing. As in C4.5, the score of
    the other rows is multiplied by their fraction of the node's weight.

    Attributes:
        name: The name that is printed.
        domain: The data on which the score is defined.
        quasiconvex: Whether its declarations imply that the score is quasi-convex.
    """

    name: str
    domain: Domain
    quasiconvex: bool

    @traced_as_primitive
    def __call__(self, table: ArrayLike, /) -> Any:
        """The score of ``table[..., branches, classes]``. Empty branches are ignored."""
        batch = check_float_array("table", table)
        statistics = self.get_statistics(batch.shape[-1] if batch.ndim else 0)
        statistics.check_table("table", batch)
        tables = batch.reshape(-1, *batch.shape[-2:])
        has_weight = statistics.compute_weight(tables) > 0
        if has_weight.all():
            scores = self.evaluate_tables(tables)
        else:
            scores = np.empty(len(tables))
            for index, branch_mask in enumerate(has_weight):
                scores[index] = self.evaluate_tables(tables[index][None, branch_mask])[0]
        return _unwrap_scalar(scores.reshape(batch.shape[:-2]))

    def get_statistics(self, width: int) -> NodeStatistics:
        """The node statistics by which this score interprets tables of ``width`` columns."""
        return ClassCounts(width)

    def evaluate_tables(self, tables: Floats, missing: Any = None) -> Floats:
        """The score of each of ``tables[split, branch, :]``. No branch may be empty."""
        raise NotImplementedError

    def evaluate_rows(
        self, targets: Array, weights: Floats, branch: Array, statistics: NodeStatistics
    ) -> float:
        """The score of routing each row to its ``branch``, which is negative if it is missing."""
        table = statistics.sum_branches(targets, weights, branch)
        return float(self.evaluate_tables(table[None], weights[branch < 0].sum())[0])


@frozen(slots=False, repr=False)
class TableScore(FunctionCriterion, Score):  # type: ignore[override]
    """A score that is a function of the table of class counts."""

    @property
    def quasiconvex(self) -> bool:  # type: ignore[override]
        return self.declarations.quasiconvex

    def evaluate_tables(self, tables: Floats, missing: Any = None) -> Floats:
        scores = self.adapter.evaluate(tables)
        if missing is None:
            return scores
        known_weight = tables.sum(axis=(-2, -1))
        known_fraction = known_weight / (known_weight + missing)
        return np.where(scores == -np.inf, scores, scores * known_fraction)


@frozen(slots=False, repr=False)
class Gain(Score):
    """The impurity of a node minus the weighted mean impurity of its children."""

    impurity: Impurity
    name: str = field(eq=False)

    def __repr__(self) -> str:
        return self.name

    @property
    def domain(self) -> Domain:  # type: ignore[override]
        return self.impurity.domain

    @property
    def quasiconvex(self) -> bool:  # type: ignore[override]
        return self.impurity.concave and self.impurity.of != "targets"

    def get_statistics(self, width: int) -> NodeStatistics:
        return self.impurity.get_statistics(width)

    def evaluate_tables(self, tables: Floats, missing: Any = None) -> Floats:
        if self.impurity.of == "targets":
            raise InputTypeError(
                f"{self.name} needs a node's rows, not a table.", "Use pt.candidates."
            )
        statistics = self.get_statistics(tables.shape[-1])
        parent_sums = statistics.merge_branches(tables)
        centres = parent_sums[..., 1:2]  # the parent's mean, which only a centred form reads
        parent = self.impurity.evaluate_sums(parent_sums[..., None, :], centres)[..., 0]
        children = self.impurity.evaluate_sums(tables, centres)
        branch_weights = statistics.compute_weight(tables)
        return self.evaluate_parts(
            parent, children, branch_weights, 0.0 if missing is None else missing
        )

    def evaluate_rows(
        self, targets: Array, weights: Floats, branch: Array, statistics: NodeStatistics
    ) -> float:
        impurity = self.impurity
        centre = None if impurity.centred is None else statistics.sum_rows(targets, weights)[1]

        def evaluate_node(mask: Array) -> float:
            return impurity.evaluate_rows(targets[mask], weights[mask], statistics, centre)

        is_known = branch >= 0
        masks = [branch == child for child in np.unique(branch[is_known])]
        parent = evaluate_node(is_known)
        children = np.array([evaluate_node(mask) for mask in masks])
        branch_weights = np.array([weights[mask].sum() for mask in masks])
        missing = weights[~is_known].sum()
        return float(self.evaluate_parts(parent, children, branch_weights, missing))

    @np.errstate(invalid="ignore")
    def evaluate_parts(
        self, parent: Any, children: Floats, branch_weights: Floats, missing: Any
    ) -> Floats:
        """The score from the impurities ``parent[...]`` and ``children[..., branch]``."""
        is_rejected = (children == np.inf).any(axis=-1)
        if ((parent == np.inf) & ~is_rejected).any():
            raise make_infinite_gain_error(self.impurity)
        scores = self._compute_scores(parent, children, branch_weights, missing)
        return np.where(is_rejected, -np.inf, scores)

    def _compute_scores(
        self, parent: Any, children: Floats, branch_weights: Floats, missing: Any
    ) -> Floats:
        known_weight = branch_weights.sum(axis=-1)
        decrease = parent - (branch_weights / known_weight[..., None] * children).sum(axis=-1)
        gain: Floats = decrease * (known_weight / (known_weight + missing))
        return gain


@frozen(slots=False, repr=False)
class Ratio(Gain):
    """A gain divided by the split information, in which missing rows are one more branch."""

    @property
    def quasiconvex(self) -> bool:  # type: ignore[override]
        return self.impurity.concave and self.impurity.of in ("shares", "moments")

    def _compute_scores(
        self, parent: Any, children: Floats, branch_weights: Floats, missing: Any
    ) -> Floats:
        gain = super()._compute_scores(parent, children, branch_weights, missing)
        total = branch_weights.sum(axis=-1) + missing
        information = compute_split_information(branch_weights / total[..., None], missing / total)
        is_nonzero = (np.abs(gain) > ZERO_GAIN_TOLERANCE * np.abs(parent)) & (information > 0)
        ratio: Floats = np.divide(gain, information, out=np.zeros(np.shape(gain)), where=is_nonzero)
        return ratio


Criterion: TypeAlias = Impurity | Score | Function


def get_function_criterion(score: Score) -> Impurity | TableScore:
    """The part of a score that has the function and the declarations."""
    criterion = score.impurity if isinstance(score, Gain) else score
    assert isinstance(criterion, (Impurity, TableScore))
    return criterion


def get_display_name(score: Score) -> str:
    """The name of a score in messages: for the gain of an impurity, the impurity's."""
    name = get_function_criterion(score).name
    return name if score.name == f"gain({name})" else score.name


def replace_fields(score: Score, **changes: Any) -> Score:
    """A copy of ``score`` with these fields of its ``FunctionCriterion`` replaced."""
    criterion: Any = evolve(get_function_criterion(score), **changes)
    return type(score)(criterion, score.name) if isinstance(score, Gain) else criterion


def attach_logs(score: Score, **log_options: Any) -> Score:
    """A copy for one call of the library, which verifies batching once and not for each batch."""
    criterion = get_function_criterion(score)
    changes = {"adapter": criterion.adapter.attach_log(BatchLog(**log_options))}
    if isinstance(criterion, Impurity) and criterion.centred is not None:
        changes["centred"] = criterion.centred.attach_log(BatchLog(**log_options))
    return replace_fields(score, **changes)


def has_exact_ordering(score: Score, class_count: int | None) -> bool:
    """Whether some best subset of levels is a prefix of their order by class probability or mean.

    That needs sums of two dimensions: two classes, or an impurity that is linear in the variance.
    """
    if class_count is not None:
        return score.quasiconvex and class_count <= 2
    return score.quasiconvex and get_function_criterion(score).declarations.linear_in_variance


def make_infinite_gain_error(impurity: Impurity) -> CriterionError:
    """The error for a node of infinite impurity whose children have finite impurities."""
    return CriterionError(
        f"The criterion {impurity.name} returned inf for a node and finite values for its "
        "children, so the gain is undefined.",
        "Return inf only where every split of the node has a child with inf too, or reject "
        "splits with -inf in a function for pt.score.",
    )


def _unwrap_scalar(values: Floats) -> Any:
    return values if values.ndim else float(values)
