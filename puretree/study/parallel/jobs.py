"""Running independent jobs through joblib, with a progress bar."""

import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, TypeAlias, TypeVar, cast

from attrs import evolve, frozen

from ..._utils.extras import import_optional
from ..._utils.validation import is_integer
from ..._utils.warnings import emit_warning
from ...data import Dataset
from ...errors import ArgumentError, InputWarning
from .diagnostics import CaughtWarning, capture_warning, format_exception
from .snapshots import Snapshot, take_snapshot

Key = TypeVar("Key")
Result = TypeVar("Result")
_Jobs: TypeAlias = Mapping[Any, tuple[Any, ...]]


@frozen
class _CompletedJob:
    key: Any
    result: Any
    warnings: tuple[CaughtWarning, ...]


@frozen
class _RejectedJob:
    """A job whose arguments could not be reproduced in a worker."""

    key: Any
    reason: str


@frozen
class _UnserializableArgument:
    reason: str


def run_jobs(
    function: Callable[..., Result],
    jobs: Mapping[Key, tuple[Any, ...]],
    n_jobs: int | None,
    progress: bool,
) -> Iterator[tuple[Key, Result]]:
    """Yield each job's key and ``function(*jobs[key])``, in order of completion.

    Each distinct warning is emitted once, at the end, under the caller's filters.
    """
    tqdm = import_optional("tqdm.auto").tqdm
    if n_jobs is not None and not (is_integer(n_jobs) and n_jobs != 0):
        remedy = "Pass a number of processes, -1 for every core or -2 for all but one."
        raise ArgumentError("n_jobs", n_jobs, "a non-zero integer", remedy)
    run_all = _run_in_shared_memory if _uses_shared_memory(n_jobs) else _run_in_workers
    completed_jobs = run_all(function, jobs, n_jobs)
    # With disable=None, tqdm shows no bar if the output is a file or a pipe.
    disable = None if progress else True
    caught_warnings: list[CaughtWarning] = []
    for job in tqdm(completed_jobs, total=len(jobs), leave=False, disable=disable):
        caught_warnings += job.warnings
        yield job.key, job.result
    for caught in dict.fromkeys(caught_warnings):
        emit_warning(caught.make_warning())


def _uses_shared_memory(n_jobs: int | None) -> bool:
    joblib = import_optional("joblib")
    backend, _ = joblib.parallel.get_active_backend()
    return joblib.effective_n_jobs(n_jobs) == 1 or getattr(backend, "supports_sharedmem", False)


def _run_in_shared_memory(
    function: Callable[..., Any], jobs: _Jobs, n_jobs: int | None
) -> Iterator[_CompletedJob]:
    joblib = import_optional("joblib")
    calls = (joblib.delayed(_run_job)(key, function, *arguments) for key, arguments in jobs.items())
    yield from joblib.Parallel(n_jobs, return_as="generator_unordered")(calls)


def _run_in_workers(
    function: Callable[..., Any], jobs: _Jobs, n_jobs: int | None
) -> Iterator[_CompletedJob]:
    """Run the jobs in workers, and then in this process those that the workers rejected."""
    joblib = import_optional("joblib")
    rejected_jobs = []
    with ExitStack() as stack:
        calls = (
            joblib.delayed(_run_packed_job)(key, function, *arguments)
            for key, arguments in _pack_jobs(jobs, stack).items()
        )
        for job in joblib.Parallel(n_jobs, return_as="generator_unordered")(calls):
            if isinstance(job, _RejectedJob):
                rejected_jobs.append(job)
            else:
                yield job
    for rejected in rejected_jobs:
        job = _run_job(rejected.key, function, *jobs[rejected.key])
        warning = InputWarning(
            "Some jobs ran in the calling process, because the current state of a criterion, the "
            f"algorithm or a metric could not be sent to a worker ({rejected.reason}). "
            "The results are not affected."
        )
        yield evolve(job, warnings=(*job.warnings, capture_warning(warning)))


def _pack_jobs(jobs: _Jobs, stack: ExitStack) -> _Jobs:
    """The jobs with snapshots as arguments. An argument of several jobs is serialised once."""
    distinct = {id(argument): argument for arguments in jobs.values() for argument in arguments}
    packed = {identity: _pack_argument(argument, stack) for identity, argument in distinct.items()}
    return {
        key: tuple(packed[id(argument)] for argument in arguments)
        for key, arguments in jobs.items()
    }


def _pack_argument(argument: object, stack: ExitStack) -> object:
    if isinstance(argument, Dataset | str | int):  # these hold no code
        return argument
    try:
        return stack.enter_context(take_snapshot(argument))
    except Exception as error:
        return _UnserializableArgument(format_exception(error))


def _run_packed_job(
    key: object, function: Callable[..., Any], *packed_arguments: Any
) -> _CompletedJob | _RejectedJob:
    for packed in packed_arguments:
        if isinstance(packed, _UnserializableArgument):
            return _RejectedJob(key, packed.reason)
    try:
        arguments = [
            packed.restore_value() if isinstance(packed, Snapshot) else packed
            for packed in packed_arguments
        ]
    except Exception as error:
        return _RejectedJob(key, format_exception(error))
    return _run_job(key, function, *arguments)


def _run_job(key: object, function: Callable[..., Any], *arguments: Any) -> _CompletedJob:
    if threading.current_thread() is not threading.main_thread():
        return _CompletedJob(key, function(*arguments), ())  # catch_warnings is not thread-safe
    with warnings.catch_warnings(record=True, action="always") as records:
        result = function(*arguments)
    caught = (capture_warning(cast(Warning, record.message)) for record in records)
    return _CompletedJob(key, result, tuple(dict.fromkeys(caught)))
