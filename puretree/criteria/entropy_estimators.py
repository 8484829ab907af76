"""Entropy estimators that depend on the sample size. Their gains can be negative."""

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.extras import import_optional
from ..information import xlog2x
from .base import Domain
from .contingency import LN2
from .decorators import impurity

_INTEGER_COUNTS = Domain(whole_counts=True)


@impurity(of="counts", concave=True, vectorized=True, domain=_INTEGER_COUNTS)
def mdl(n: Floats) -> Floats:
    """Description length per row, ``log2(multinomial(n) * comb(N + k - 1, N)) / N``. Concave.

    It is in bits. N is the node's weight, and k counts absent classes too. It needs SciPy.

    Examples:
        >>> round(pt.gain(pt.mdl)([[7, 2], [1, 4]]), 4)
        0.1472

    References:
        Kononenko (1995).
    """
    gammaln = import_optional("scipy.special").gammaln
    total = n.sum(axis=-1)
    class_count = n.shape[-1]
    nats = gammaln(total + class_count) - gammaln(class_count) - gammaln(n + 1).sum(axis=-1)
    return np.asarray(nats / (total * LN2))


@impurity(
    of="counts", concave=True, vectorized=True, ignores_absent_classes=True, domain=_INTEGER_COUNTS
)
def miller_madow(n: Floats) -> Floats:
    """Entropy plus ``(m - 1) / (2 * N * ln(2))``, for N rows of m observed classes. Concave.

    Examples:
        >>> round(pt.gain(pt.miller_madow)([[1, 1], [1, 1]]), 4)
        -0.1803

    References:
        Miller (1955); in trees, Nowozin (2012).
    """
    return _compute_corrected_entropy(n, (n > 0).sum(axis=-1))


@impurity(of="counts", concave=True, vectorized=True, domain=_INTEGER_COUNTS)
def miller_madow_fixed(n: Floats) -> Floats:
    """Entropy plus ``(k - 1) / (2 * N * ln(2))``, for N rows and all k classes. Concave.

    It ranks a node's splits with equal branch counts as entropy does.

    Examples:
        >>> round(pt.miller_madow_fixed([4, 0]), 4)
        0.1803

    References:
        Miller (1955); in trees, Nowozin (2012).
    """
    return _compute_corrected_entropy(n, n.shape[-1])


def _compute_corrected_entropy(n: Floats, class_count: Array | int) -> Floats:
    total = n.sum(axis=-1)
    correction = (class_count - 1) / (2 * LN2 * total)
    return np.asarray(correction - xlog2x(n / total[..., None]).sum(axis=-1))


@impurity(of="counts", vectorized=True, ignores_absent_classes=True, domain=_INTEGER_COUNTS)
def grassberger(n: Floats) -> Floats:
    """``(ln(N) - sum(n * G(n)) / N) / ln(2)``, for N rows. Not concave.

    ``G(h) = digamma(h // 2 + 1 / 2) + ln(2)``, which equals the usual alternating form.
    Pure nodes do not score 0. It needs SciPy.

    Examples:
        >>> round(pt.gain(pt.grassberger)([[1, 0], [1, 1]]), 4)
        -1.0053

    References:
        Grassberger (2003); in trees, Nowozin (2012).
    """
    total = n.sum(axis=-1)
    g = import_optional("scipy.special").digamma(np.floor(n / 2) + 0.5) + LN2
    return np.asarray((np.log(total) - (n * g).sum(axis=-1) / total) / LN2)
