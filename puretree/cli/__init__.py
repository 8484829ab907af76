"""The ``puretree`` command.

Subcommands raise and warn as the library does, and the group here prints the messages. ``--help``
imports every subcommand's module, so those import the library only inside their functions.
"""

import atexit
import gc
import io
import os
import pkgutil
import sys
import warnings
from typing import Any

import click

from .messages import format_diagnostic, print_status

_COMMAND_PATHS = {
    "grow": "grow:grow",
    "predict": "predict:predict",
    "explain": "explain:explain",
    "check": "check:check",
    "compare": "compare:compare",
    "criteria": "check:list_criteria",
}
_INTERRUPT_STATUS = 130  # 128 + SIGINT
_INTERRUPT_MESSAGE = "\nStopped."


class _CommandGroup(click.Group):
    """Imports a subcommand on first use, and prints its errors and warnings without tracebacks."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMAND_PATHS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name not in _COMMAND_PATHS:
            return None
        return pkgutil.resolve_name(f"{__name__}.{_COMMAND_PATHS[cmd_name]}")

    def invoke(self, ctx: click.Context) -> Any:
        printed_warnings: set[str] = set()

        def print_warning_once(message: Warning | str, *_: object, **__: object) -> None:
            text = self._format_message(ctx, message)
            if text not in printed_warnings:
                printed_warnings.add(text)
                print_status(f"Warning: {text}")

        try:
            with warnings.catch_warnings():
                warnings.showwarning = print_warning_once
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click exits silently
        except (ValueError, TypeError, ImportError, OSError) as error:
            raise click.ClickException(self._format_message(ctx, error)) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use fewer rows or columns.") from error
        except KeyboardInterrupt:
            print_status(_INTERRUPT_MESSAGE)
            ctx.exit(_INTERRUPT_STATUS)

    def _format_message(self, ctx: click.Context, diagnostic: Exception | str) -> str:
        subcommand = self.get_command(ctx, ctx.invoked_subcommand or "")
        return format_diagnostic(diagnostic, subcommand or self)


def _exit_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    """Handle Ctrl-C in a callback from LLVM, out of which no exception can propagate."""
    if unraisable.exc_type is KeyboardInterrupt:
        print_status(_INTERRUPT_MESSAGE)
        os._exit(_INTERRUPT_STATUS)
    sys.__unraisablehook__(unraisable)


@click.group(cls=_CommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="puretree")
def main() -> None:
    """Decision trees with any split criterion. For an example, run: puretree grow"""
    # Imports and trees make many objects and few cycles: collecting takes a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.unraisablehook = _exit_if_interrupted
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a legacy code page cannot encode every label
