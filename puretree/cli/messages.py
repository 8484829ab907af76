"""Status messages, warnings and errors, which go to standard error and name the command's flags."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..errors import Argument

# Where a subcommand has no option of an argument's own name: pt.c45 calls its criterion
# "impurity", and compare takes several.
_OPTION_SYNONYMS = {"criterion": ("criteria",), "impurity": ("criterion", "criteria")}


def print_status(message: str) -> None:
    click.echo(message, err=True)


def format_diagnostic(diagnostic: Exception | str, command: click.Command) -> str:
    """The message of an error or a warning, with the flags of ``command`` for its arguments."""
    from ..errors import Diagnostic

    if not isinstance(diagnostic, Diagnostic):
        return str(diagnostic)
    return diagnostic.format_message(lambda argument: format_argument(argument, command))


def format_argument(argument: "Argument", command: click.Command) -> str:
    """``argument`` as it is typed in a shell, or as Python if ``command`` has no flag for it."""
    option = _find_option(argument.name, command)
    if option is None:
        return str(argument)
    flag = option.opts[0]
    value = argument.value
    if option.is_flag:  # such as --no-header, which stands for one value only
        return flag if value is option.flag_value else str(argument)
    if not argument.has_value:
        return flag
    if value is None:
        return f"no {flag}"
    if value is ...:
        return f"{flag} {option.make_metavar(click.Context(command))}"
    if not isinstance(value, list | tuple):
        return f"{flag} {_quote_for_shell(str(value))}"
    if option.multiple and value:
        return " ".join(f"{flag} {_quote_for_shell(str(item))}" for item in value)
    return f"{flag} {_quote_for_shell(','.join(map(str, value)))}"


def _find_option(name: str, command: click.Command) -> click.Option | None:
    names = name, *_OPTION_SYNONYMS.get(name, ())
    options = (option for option in command.params if isinstance(option, click.Option))
    return next((option for option in options if option.name in names), None)


def _quote_for_shell(text: str) -> str:
    if not text.isprintable():  # ANSI-C quoting keeps control characters from the terminal
        return "$'" + "".join(map(_escape_character, text)) + "'"
    quoted = shlex.quote(text)
    if quoted.endswith((".", ",", ":")):  # or it would be read as the message's punctuation
        return f"'{text}'"
    return quoted


def _escape_character(character: str) -> str:
    if character.isprintable() and character not in "\\'":
        return character
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="surrogateescape"))


@contextmanager
def report_compilation() -> Iterator[None]:
    """Print one notice if Numba starts to compile, which it does only on a cache miss."""
    from numba.core import event

    class CompileListener(event.Listener):  # type: ignore[misc]
        has_reported = False

        def on_start(self, _: object) -> None:
            if not self.has_reported:
                self.has_reported = True
                print_status("Compiling the Numba kernels. They are cached for later runs.")

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", CompileListener()):
        yield
