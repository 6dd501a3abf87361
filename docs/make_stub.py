"""Builds basket/__init__.pyi, the API as editors and type checkers see it, from the methods' signatures and help."""

import ast
import inspect
import sys
from functools import cache
from inspect import Parameter
from textwrap import indent, wrap
from typing import Generic

import basket

HEAD = "# Written by docs/make_cli.py from the options. Do not edit.\n"
ALWAYS_KNOWN = {
    "Literal": "from typing import Literal",
    "overload": "from typing import overload",
    "PathLike": "from os import PathLike",
    "Sequence": "from collections.abc import Sequence",
}
PUBLIC_DUNDERS = ("__enter__", "__exit__")


def stub() -> str:
    known, parts, exceptions = dict(ALWAYS_KNOWN), [], []
    for name in basket.__all__:
        member = getattr(basket, name)
        if not inspect.isclass(member):
            parts.append(_function(name, member, known))
        elif issubclass(member, Exception):
            exceptions.append(f"from {member.__module__} import {name} as {name}")
        else:
            parts.append(_class(member, known))
    body = "\n".join(parts)
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)} - set(basket.__all__)
    imports = sorted([*exceptions, *(known[name] for name in used & known.keys())])
    return "\n".join([HEAD + _docstring(basket), *imports, "", f"__all__ = {basket.__all__}", "", body])


def _class(cls: type, known: dict[str, str]) -> str:
    """It has the methods of the bases in its own module too, as those are not public."""
    own = [base for base in cls.__mro__ if base.__module__ == cls.__module__]
    parent = cls.__mro__[len(own)]
    members = {name: member for base in own for name in vars(base) if (member := inspect.getattr_static(cls, name))}
    parts = [_docstring(cls)]
    for name, member in members.items():
        if not name.startswith("_") or name in PUBLIC_DUNDERS:
            is_property = isinstance(member, property)
            parts.append("@property\n" * is_property + _function(name, member.fget if is_property else member, known))
    # For users, a run's summary is a plain mapping.
    bases = "" if parent is object else f"({parent.__name__}{'[dict[str, Any]]' * issubclass(parent, Generic)})"
    return f"class {cls.__name__}{bases}:\n" + indent("\n".join(parts), "    ")


def _function(name: str, function, known: dict[str, str]) -> str:
    declaration = getattr(function, "declaration", None)
    for group in declaration.settings.__mro__[:-1] if declaration else ():
        known |= _names_in(group.__module__) | known
    known |= _names_in(function.__module__)
    signature, doc = inspect.signature(function), _docstring(function)
    parameters, returned = list(signature.parameters.values()), signature.return_annotation
    if not (declaration and declaration.counts_with):
        return _definition(name, parameters, returned, doc)

    # One overload without any of the options that make it return a count, and one with each.
    writing = declaration.counts_with
    unset = [part.replace(annotation="None") if part.name in writing else part for part in parameters]
    overloads = [_definition(name, unset, returned.removesuffix(" | int"), doc)]
    for option in writing:
        needed = [_required(part) if part.name == option else part for part in parameters]
        overloads.append(_definition(name, needed, "int", doc))
    return "\n".join("@overload\n" + overload for overload in overloads)


def _required(parameter: Parameter) -> Parameter:
    return parameter.replace(annotation=parameter.annotation.removesuffix(" | None"), default=Parameter.empty)


def _definition(name: str, parameters: list[Parameter], returned: str, doc: str) -> str:
    lines = []
    for part in parameters:
        if part.kind is Parameter.KEYWORD_ONLY and not any(line.startswith("*") for line in lines):
            lines.append("*")
        stars = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}.get(part.kind, "")
        annotation = "" if part.annotation is Parameter.empty else f": {part.annotation}"
        default = "" if part.default is Parameter.empty else f" = {part.default!r}"
        lines.append(stars + part.name + annotation + default)
    listed = ", ".join(lines) if len(lines) < 3 else "".join(f"\n    {line}," for line in lines) + "\n"
    return f"def {name}({listed}) -> {returned}:\n" + indent(doc or "...\n", "    ")


def _docstring(documented) -> str:
    text = inspect.cleandoc(documented.__doc__ or "").replace("\\", "\\\\").replace('"""', r"\"\"\"")
    wrapped = (
        wrap(line, 112, subsequent_indent="        " * line.startswith(" "), break_on_hyphens=False) or [""]
        for line in text.splitlines()
    )
    lines = [part for line in wrapped for part in line]
    if len(lines) > 1 or text.endswith('"'):
        lines.append("")
    return '"""' + "\n".join(lines) + '"""\n' if text else ""


@cache
def _names_in(module: str) -> dict[str, str]:
    """The import that gives each name that a module's annotations can use."""
    names = {}
    for node in ast.walk(ast.parse(inspect.getsource(sys.modules[module]))):
        if isinstance(node, ast.ClassDef):
            names[node.name] = f"from {module} import {node.name}"
        elif isinstance(node, ast.Import | ast.ImportFrom):
            origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            names |= {alias.asname or alias.name: f"{origin}import {ast.unparse(alias)}" for alias in node.names}
    return names
