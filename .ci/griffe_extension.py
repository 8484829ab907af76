"""Complete the API reference with what mkdocstrings cannot read from the source code."""

import inspect
import pkgutil
import re
from collections.abc import Callable

import griffe

from puretree.criteria import CATALOGUE

# A paragraph of doctest that is not indented under "Examples:".
BARE_DOCTEST = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


class RuntimeDetails(griffe.Extension):
    def on_module(self, *, mod: griffe.Module, **_) -> None:
        """Export the names that ``lazy_loader`` reads from a package's stub."""
        if mod.is_init_module and "lazy_loader" in mod.imports:
            mod.exports = list(pkgutil.resolve_name(mod.path).__all__)

    def on_class_members(self, *, cls: griffe.Class, **_) -> None:
        """Add the constructor that attrs generates."""
        if cls.name.startswith("_") or not cls.decorators or "__init__" in cls.members:
            return
        if not any(decorator.callable_path.startswith("attrs.") for decorator in cls.decorators):
            return
        runtime_class = pkgutil.resolve_name(cls.path)
        parameters = get_parameters(runtime_class.__init__)
        cls.set_member("__init__", griffe.Function("__init__", parameters=parameters))

    def on_attribute_instance(self, *, attr: griffe.Attribute, **_) -> None:
        """Show a criterion that is created by a call, without a ``def``, as a function."""
        if not attr.parent.is_module or attr.name not in CATALOGUE:
            return
        criterion = pkgutil.resolve_name(attr.path)
        function = griffe.Function(attr.name, parameters=get_parameters(criterion))
        function.docstring = griffe.Docstring(criterion.__doc__, parent=function)
        attr.parent.set_member(attr.name, function)

    def on_object(self, *, obj: griffe.Object, **_) -> None:
        """Fence doctests, which Markdown would otherwise render as nested quotations."""
        if obj.docstring:
            obj.docstring.value = BARE_DOCTEST.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)


def get_parameters(function: Callable) -> griffe.Parameters:
    parameters = inspect.signature(function).parameters.values()
    return griffe.Parameters(*map(convert_parameter, parameters))


def convert_parameter(parameter: inspect.Parameter) -> griffe.Parameter:
    has_default = parameter.default is not parameter.empty
    return griffe.Parameter(
        parameter.name,
        kind=griffe.ParameterKind[parameter.kind.name.lower()],
        default=repr(parameter.default) if has_default else None,
    )
