"""The on-disk cache from which an interrupted or extended study resumes."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, TypeVar

from .._utils.extras import import_optional
from .._utils.warnings import emit_warning
from ..errors import Argument, InputWarning
from .fingerprints.digests import compute_fingerprint
from .fingerprints.environment import compute_environment_digest
from .parallel.jobs import run_jobs
from .runs import RepeatResult, StudyConfig

Key = TypeVar("Key")


def run_jobs_with_cache(
    function: Callable[..., RepeatResult],
    jobs: Mapping[Key, tuple[Any, ...]],
    directory: str | PathLike[str],
    n_jobs: int,
    progress: bool,
) -> dict[Key, RepeatResult]:
    """Load the results that are cached, then compute the others and store each as it completes."""
    store = _ResultStore(directory)
    digests = _compute_job_digests(jobs)
    cached = {key: store.load_result(digest) for key, digest in digests.items()}
    results = {key: result for key, result in cached.items() if result is not None}
    pending_jobs = {key: arguments for key, arguments in jobs.items() if key not in results}
    for key, result in run_jobs(function, pending_jobs, n_jobs, progress):
        results[key] = result
        has_error = any(run.error for run in result.runs)  # which may be transient
        if key in digests and not has_error:
            store.save_result(digests[key], result)
    return results


def _compute_job_digests(jobs: Mapping[Key, tuple[Any, ...]]) -> dict[Key, str]:
    """The cache key of each job whose arguments can all be fingerprinted."""
    distinct = {id(argument): argument for arguments in jobs.values() for argument in arguments}
    fingerprints = {
        identity: _compute_argument_fingerprint(argument) for identity, argument in distinct.items()
    }
    digests = {}
    for key, arguments in jobs.items():
        components = [fingerprints[id(argument)] for argument in arguments]
        if None not in components:
            digests[key] = compute_fingerprint([compute_environment_digest(), *components])
    return digests


def _compute_argument_fingerprint(argument: object) -> str | None:
    """The fingerprint, or ``None`` after a warning."""
    try:
        return compute_fingerprint(argument)
    except Exception as error:
        is_config = isinstance(argument, StudyConfig)
        subject = "the algorithm or a metric" if is_config else repr(argument)
        reason = f" is not used for {subject}, because changes to it cannot be detected ({error})."
        emit_warning(InputWarning((Argument("cache"), reason)))
        return None


class _ResultStore:
    """Results by digest. Only the calling process uses it, so workers need no shared disk."""

    def __init__(self, directory: str | PathLike[str]) -> None:
        # joblib.Memory has no key-value interface, but a memoised identity function is one.
        memory = import_optional("joblib").Memory(str(directory), verbose=0)
        self._memoized = memory.cache(_return_result, ignore=["result"])

    def load_result(self, digest: str) -> RepeatResult | None:
        """The result, or ``None`` if it is absent or its file is corrupt."""
        if not self._memoized.check_call_in_cache(digest, None):
            return None
        result: RepeatResult | None = self._memoized(digest, None)
        return result

    def save_result(self, digest: str, result: RepeatResult) -> None:
        self._memoized.call(digest, result)


def _return_result(digest: str, result: object) -> object:
    return result
