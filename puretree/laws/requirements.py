"""The laws that a criterion must satisfy: those of an impurity, and those that it declares."""

from . import names
from .criterion import CriterionUnderTest
from .definitions import list_applicable_laws


def find_required_laws(criterion: CriterionUnderTest) -> set[str]:
    """The names of the laws whose violation is a failure."""
    applicable = {law.name for law in list_applicable_laws(criterion)}
    return (find_declared_laws(criterion) & applicable) | _find_concavity_laws(criterion)


def find_declared_laws(criterion: CriterionUnderTest) -> set[str]:
    """The laws of the declarations other than ``concave`` and ``quasiconvex``."""
    declarations = criterion.function_criterion.declarations
    is_declared = {
        names.SAME_IN_BATCHES: criterion.adapter.vectorized,
        names.IGNORES_ABSENT_CLASSES: declarations.ignores_absent_classes,
        names.MULTIPLE_OF_TSALLIS: declarations.tsallis_order is not None,
        names.LINEAR_IN_VARIANCE: declarations.linear_in_variance,
        names.SAME_GAIN_WHEN_CENTRED: criterion.centred_form is not None,
    }
    return {name for name in is_declared if is_declared[name]}


def _find_concavity_laws(criterion: CriterionUnderTest) -> set[str]:
    if criterion.is_impurity and criterion.input_kind == "shares":
        return {names.FINITE, names.LOWEST_ON_PURE_NODES, names.CONCAVE, names.NON_NEGATIVE_GAIN}
    is_concave = criterion.function_criterion.declarations.concave
    required = set()
    if criterion.score.quasiconvex:
        required.add(names.QUASICONVEX)
    if is_concave and criterion.input_kind != "counts":
        required.add(names.NON_NEGATIVE_GAIN)
    if is_concave and criterion.is_impurity:
        required.add(names.CONCAVE)
    return required
