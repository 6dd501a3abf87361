"""Turns a function of a settings object into one of that class's keywords, for help(), editors and type checkers."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature
from typing import Any, Concatenate, ParamSpec, TypeVar

from basket.errors import InputError
from basket.settings import REQUIRED, Settings

Keywords = ParamSpec("Keywords")
S = TypeVar("S", bound=Settings)
Owner = TypeVar("Owner")
Result = TypeVar("Result")


def method_of(
    settings: Callable[Keywords, S],
) -> Callable[[Callable[[Owner, S], Result]], Callable[Concatenate[Owner, Keywords], Result]]:
    """The method's owner has `_defaults`, which fill the options of those names."""

    def decorate(method: Callable[[Owner, S], Result]) -> Any:
        @wraps(method)
        def call(self: Any, /, *arguments: Any, **flags: Any) -> Result:
            return method(self, _build(settings, arguments, flags, self._defaults))

        return _documented(call, settings, [Parameter("self", Parameter.POSITIONAL_ONLY)])

    return decorate


def function_of(settings: Callable[Keywords, S]) -> Callable[[Callable[[S], Result]], Callable[Keywords, Result]]:
    def decorate(function: Callable[[S], Result]) -> Any:
        @wraps(function)
        def call(*arguments: Any, **flags: Any) -> Result:
            return function(_build(settings, arguments, flags, {}))

        return _documented(call, settings, [])

    return decorate


def as_keywords(text: str) -> str:
    """The text with --some-flag spelled some_flag."""
    return re.sub(r'(?<![\w"-])--([a-z][a-z-]*)', lambda flag: flag[1].replace("-", "_"), text)


def _build(settings: Any, arguments: tuple[Any, ...], flags: dict[str, Any], defaults: dict[str, Any]) -> Any:
    options = settings.options()
    positional = [name for name, declared in options.items() if not declared.kw_only]
    by_position = dict(zip(positional, arguments, strict=False))
    if len(arguments) > len(positional):
        raise InputError(f"{arguments[len(positional)]!r} needs a keyword. The keywords are {', '.join(options)}.")
    for name in by_position.keys() & flags:
        raise InputError(f'"{name}" is given twice, by position and by keyword. Remove one.')
    inherited = {name: value for name, value in defaults.items() if name in options}
    return settings.from_flags(inherited | by_position | flags)


def _documented(function: Any, settings: Any, first: list[Parameter]) -> Any:
    shown = sorted((part for part in settings.options().values() if part.metadata["help"]), key=lambda p: p.kw_only)
    parameters = [
        Parameter(
            part.name,
            Parameter.KEYWORD_ONLY if part.kw_only else Parameter.POSITIONAL_OR_KEYWORD,
            default=Parameter.empty if part.default is REQUIRED else part.default,
            annotation=part.type,
        )
        for part in shown
    ]
    function.__signature__ = Signature(first + parameters, return_annotation=function.__annotations__["return"])
    lines = (
        f"{part.name}: {as_keywords(part.metadata['help']).replace('Repeatable', 'One, or a list')}" for part in shown
    )
    function.__doc__ = "\n".join([function.__doc__ or "", "", *lines])
    return function
