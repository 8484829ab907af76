"""The laws, in the order of a report."""

import numpy as np

from . import gaps, names, reference_values, transforms
from .criterion import CriterionUnderTest
from .law import Law


def _list_branch_counts(criterion: CriterionUnderTest) -> tuple[int, ...]:
    max_branches = criterion.score.domain.branches or 3
    return (2, 3) if max_branches > 2 else (2,)


def _list_input_row_counts(criterion: CriterionUnderTest) -> tuple[int, ...]:
    """A node for an impurity, and a split for a score."""
    return (1,) if criterion.is_impurity else _list_branch_counts(criterion)


def _is_classification(criterion: CriterionUnderTest) -> bool:
    return not criterion.is_regression


def _is_impurity_of(criterion: CriterionUnderTest, *input_kinds: str) -> bool:
    return criterion.is_impurity and criterion.input_kind in input_kinds


def _is_size_independent_impurity(criterion: CriterionUnderTest) -> bool:
    """For such an impurity, concavity is equivalent to non-negative gain."""
    return criterion.is_impurity and criterion.input_kind != "counts"


_NEGATIVE_GAIN_MESSAGE = "The split has negative gain."

_LAWS = (
    Law(
        name=names.FINITE,
        list_row_counts=_list_input_row_counts,
        compute_gap=lambda values, _: np.where(np.isnan(values[0]), np.inf, -1),
        message="{error}",
        includes_rejections=True,
    ),
    Law(
        name=names.LOWEST_ON_PURE_NODES,
        applies_to=lambda criterion: criterion.is_impurity,
        list_row_counts=lambda _: (2,),
        make_tables=transforms.pair_with_pure_node,
        compute_gap=lambda values, _: values[0] - values[1],
        message="Node 1 is pure, but node 2 has a lower impurity.",
    ),
    Law(
        name="highest at the uniform node",
        applies_to=lambda criterion: criterion.is_impurity and _is_classification(criterion),
        list_row_counts=lambda _: (1,),
        make_tables=transforms.pair_with_uniform_node,
        compute_gap=lambda values, _: values[1] - values[0],
        message="Node 1 is uniform, but node 2 has a higher impurity.",
    ),
    Law(
        name="symmetric in the classes",
        applies_to=_is_classification,
        list_row_counts=_list_input_row_counts,
        make_tables=transforms.permute_classes,
        compute_gap=gaps.compute_range,
        message="Permuting the classes changes the value.",
    ),
    Law(
        name="symmetric in the branches",
        applies_to=lambda criterion: criterion.input_kind == "table",
        list_row_counts=_list_branch_counts,
        make_tables=transforms.permute_branches,
        compute_gap=gaps.compute_range,
        message="Permuting the branches changes the score.",
    ),
    Law(
        name=names.CONCAVE,
        applies_to=_is_size_independent_impurity,
        list_row_counts=lambda _: (2,),
        compute_gap=lambda values, _: -values[0],
        compute_gap_scale=gaps.compute_gini_gain,
        message=_NEGATIVE_GAIN_MESSAGE,
    ),
    Law(
        name=names.CONCAVE,
        applies_to=lambda criterion: _is_impurity_of(criterion, "counts"),
        list_row_counts=lambda _: (3,),
        make_tables=transforms.make_collinear_nodes,
        compute_gap=gaps.compute_concavity_gap,
        compute_gap_scale=gaps.compute_squared_length,
        message="Node 2 is the midpoint of nodes 1 and 3, but its weighted impurity (rows times "
        "impurity) is below the mean of theirs.",
    ),
    Law(
        name="strictly concave",
        applies_to=_is_size_independent_impurity,
        list_row_counts=lambda _: (2,),
        compute_gap=lambda values, _: -values[0],
        compute_gap_scale=gaps.compute_gini_gain,
        message="The branches have different distributions, but the gain is not positive.",
        is_strict=True,
    ),
    Law(
        name=names.NON_NEGATIVE_GAIN,
        list_row_counts=_list_branch_counts,
        compute_gap=lambda values, _: -values[0],
        compute_gap_scale=gaps.compute_gini_gain,
        message=_NEGATIVE_GAIN_MESSAGE,
    ),
    Law(
        name="zero at independence",
        list_row_counts=lambda _: (2,),
        make_tables=transforms.make_independent_split,
        compute_gap=lambda values, _: np.abs(values[0]),
        message="The branches have the same distribution, but the score is not 0.",
    ),
    Law(
        name="zero only at independence",
        list_row_counts=_list_branch_counts,
        compute_gap=lambda values, _: -np.abs(values[0]),
        message="The branches have different distributions, but the score is 0.",
        is_strict=True,
    ),
    Law(
        name="never lowered by refinement",
        applies_to=lambda criterion: 3 in _list_branch_counts(criterion),
        list_row_counts=lambda _: (3,),
        make_tables=transforms.pair_with_coarser_split,
        compute_gap=lambda values, _: values[0] - values[1],
        compute_gap_scale=lambda tables: gaps.compute_gini_gain([tables[1][:, 1:]]),
        message="Splitting branch 2 into two branches lowers the score.",
    ),
    Law(
        name="scale invariant",
        list_row_counts=_list_input_row_counts,
        make_tables=lambda cases: [cases, 3 * cases],
        compute_gap=gaps.compute_range,
        message="Multiplying every count by 3 changes the value.",
    ),
    Law(
        name="skew invariant",
        applies_to=_is_classification,
        list_row_counts=_list_branch_counts,
        make_tables=transforms.double_first_class,
        compute_gap=gaps.compute_range,
        message="Doubling the counts of class 0 changes the score.",
    ),
    Law(
        name="convex",
        list_row_counts=lambda _: (2, 4),
        make_tables=transforms.make_collinear_splits,
        compute_gap=lambda values, _: values[1] - (values[0] + values[2]) / 2,
        compute_gap_scale=gaps.compute_squared_length,
        message="The second split is the midpoint of the other two, but its score exceeds the "
        "mean of theirs.",
    ),
    Law(
        name=names.QUASICONVEX,
        list_row_counts=lambda _: (2, 4),
        make_tables=transforms.make_collinear_splits,
        compute_gap=lambda values, _: values[1] - np.maximum(values[0], values[2]),
        compute_gap_scale=gaps.compute_squared_length,
        message="The second split is the midpoint of the other two, but its score exceeds both "
        "of theirs.",
    ),
    Law(
        name=names.SAME_IN_BATCHES,
        applies_to=lambda criterion: (
            criterion.input_kind == "table"
            or _is_impurity_of(criterion, "shares", "counts", "moments")
        ),
        list_row_counts=lambda criterion: (2 * criterion.min_table_rows,),
        make_tables=transforms.split_into_halves,
        compute_values=reference_values.compare_with_batch,
        compute_gap=gaps.compute_pairwise_error,
        message="One batch call returns {reference_values}, so the function must be called once "
        "for each input, which is slow.",
        includes_rejections=True,
        relative_cost=30,
    ),
    Law(
        name="weights as repeated rows",
        applies_to=lambda criterion: _is_impurity_of(criterion, "targets"),
        list_row_counts=lambda _: (1,),
        compute_values=reference_values.compare_with_weights,
        compute_gap=gaps.compute_pairwise_error,
        message="With weights instead of repeated rows, the value is {reference_values}.",
    ),
    Law(
        name=names.IGNORES_ABSENT_CLASSES,
        applies_to=lambda criterion: (
            criterion.input_kind in ("shares", "counts", "table")
            and criterion.score.domain.classes is None
        ),
        list_row_counts=_list_input_row_counts,
        make_tables=transforms.insert_absent_class,
        compute_values=reference_values.compare_without_absent_class,
        compute_gap=gaps.compute_reference_error,
        message="Without the class whose count is 0, the value is {reference_values}.",
        includes_rejections=True,
    ),
    Law(
        name=names.MULTIPLE_OF_TSALLIS,
        applies_to=lambda criterion: (
            _is_impurity_of(criterion, "shares") and criterion.score.domain.classes != 2
        ),
        list_row_counts=lambda _: (1,),
        compute_values=reference_values.compare_with_tsallis_entropy,
        compute_gap=gaps.compute_reference_error,
        message="A multiple of Tsallis entropy would have the value {reference_values}.",
    ),
    Law(
        name=names.LINEAR_IN_VARIANCE,
        applies_to=lambda criterion: _is_impurity_of(criterion, "moments"),
        list_row_counts=lambda _: (1,),
        compute_values=reference_values.compare_with_linear_form,
        compute_gap=gaps.compute_reference_error,
        message="With a constant slope in the variance, the value would be {reference_values}.",
    ),
    Law(
        name=names.SAME_GAIN_WHEN_CENTRED,
        applies_to=lambda criterion: criterion.centred_form is not None,
        list_row_counts=lambda _: (2,),
        compute_values=reference_values.compare_with_centred_form,
        compute_gap=gaps.compute_reference_error,
        message="With the centred form, the score is {reference_values}.",
    ),
)

NAMES = tuple(dict.fromkeys(law.name for law in _LAWS))
"""The names of all laws, in the order of a report."""


def list_applicable_laws(criterion: CriterionUnderTest) -> list[Law]:
    return [law for law in _LAWS if law.applies_to(criterion)]
