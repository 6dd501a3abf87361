"""Messages are written with flags. This respells them for Python, where --min-count 5 is min_count=5.

Only the flag of a declared option is respelled, and never inside users' own text or a shell command.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import Field, dataclass, field
from typing import Any

from basket.errors import BasketError
from basket.settings import Settings, flag

COMMANDS = {"run"}  # and the name of each of the API's methods

# An apostrophe or an inch mark neither opens nor closes a quotation.
_QUOTED = r"""(?<!\w)(?:".*?(?<!\\)"|'.*?'|`.*?`)(?![^\s.,:;?!)\]])"""
_FLAG = r"(?<![\w/.=-])--[a-z]+(?:-[a-z]+)*(?![\w=/-]|\.\w)"
_BARE_WORD = r"[\w%/*=<>~-]+(?:[.,:]+[\w%/*=-]+)*"
_NUMBER = r"-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|nan|inf)"
_ECHOED_SQL = r"^(?:LINE \d+|In the statement):[^\n]*"
# Values that an option's help lists, as in "ward (default), single, complete or average".
_LISTED = r"(?:[\w-]+(?: \(default\))?, ){2,}[\w-]+(?: or [\w-]+)?"


@dataclass(frozen=True)
class Call:
    """A call from Python. Its options go before others of the same name, and its values are the user's own text."""

    options: Mapping[str, Field[Any]] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    in_job: bool = False  # a step of a job instead, which has no other options and writes them in TOML

    def texts(self, *names: str) -> list[str]:
        """Longest first."""
        values = [self.values.get(name) for name in names]
        parts = [part for value in values for part in (value if isinstance(value, list | tuple | set) else [value])]
        return sorted({part for part in parts if isinstance(part, str) and part}, key=len, reverse=True)


_NO_CALL = Call()
_keeps_flags = ContextVar("keeps_flags", default=False)
_call: ContextVar[Call | None] = ContextVar("call", default=None)


@contextmanager
def in_flags() -> Iterator[None]:
    """Messages stay as they are written, also from the API's methods."""
    token = _keeps_flags.set(True)
    try:
        yield
    finally:
        _keeps_flags.reset(token)


@contextmanager
def in_keywords(call: Call = _NO_CALL) -> Iterator[None]:
    """Respells the notices that are logged within, and the error that is raised."""
    if _keeps_flags.get() or _call.get() is not None:
        yield
        return
    token = _call.set(call)
    try:
        yield
    except BasketError as error:
        error.args = (as_keywords(str(error), call),)
        raise
    finally:
        _call.reset(token)


def _respell_notice(record: logging.LogRecord) -> bool:
    if (call := _call.get()) is not None:
        written = record.getMessage()
        if (respelled := as_keywords(written, call)) != written:
            record.msg, record.args = respelled, ()
    return True


logging.getLogger("basket").addFilter(_respell_notice)
logging.getLogger("basket.progress").addFilter(_respell_notice)


def as_keywords(text: str, call: Call = _NO_CALL, *, equals: str = "=") -> str:
    """--by store is by="store", and --all is all=True. A flag without its value is its name and `equals`."""
    written: list[str] = []
    last_values: list[str] = []
    done, last_name, is_ = 0, None, " = " if call.in_job else "="
    for found in _flags_in(text, call):
        if found.start() < done or not (options := _options_of(found[0], call)):
            continue
        name, between = options[0].name, text[done : found.start()]
        value, done = _value_at(text, found.end(), options, call, repeated=(name, between) == (last_name, " "))
        value = "true" if call.in_job and value == "True" else value
        if value and last_values and (name, between) == (last_name, " "):
            last_values.append(value)
            written[-1] = f"{name}{is_}[{', '.join(last_values)}]"
            continue
        written += [
            ", " if last_name and between == " " else between,
            f"{name}{is_}{value}" if value else name + equals,
        ]
        last_name, last_values = name, [value] if value else []
    return "".join(written) + text[done:]


def as_keys(text: str) -> str:
    """For job files, where --min-count is min_count."""
    for found in reversed(list(_flags_in(text, _NO_CALL))):
        if options := _options_of(found[0], _NO_CALL):
            text = text[: found.start()] + options[0].name + text[found.end() :]
    return text


def as_step_keys(text: str, options: Mapping[str, Field[Any]]) -> str:
    """For a step of a job, where --repeats skip is repeats = "skip". What is to be done "by hand" keeps its flags."""
    call = Call(options, in_job=True)
    parts = re.split(r"(\bby hand\b.*?(?:\.\s|$))", text)
    return "".join(part if n % 2 else as_keywords(part, call, equals="") for n, part in enumerate(parts))


def _flags_in(text: str, call: Call) -> Iterator[re.Match[str]]:
    if "--" not in text:
        return
    # A value that is a flag and no more, such as an item called --limit, is told from ours by its quotes.
    own = [re.escape(value) for value in call.texts(*call.values) if "--" in value.lstrip("-")]
    kept = [*(f'"{value}"|{value}' for value in own), _QUOTED, _shell_command(), _ECHOED_SQL]
    for found in re.finditer(f"(?ms){'|'.join(kept)}|(?P<flag>{_FLAG})", text):
        if found["flag"]:
            yield found


def _shell_command() -> str:
    """After a colon, a command fills the line. In a sentence, no plain word stands between its name and its flags."""
    name = rf"basket (?:{'|'.join(sorted(COMMANDS))})\b"
    argument = r"(?![a-z]+\b[ ,.:;]|--)\S*[^\s.,:;]"
    option = rf"{_FLAG}(?: {_QUOTED}| (?!--){_BARE_WORD})?"
    return rf"(?<=: ){name}[^\n]*|(?<![\w-]){name}(?: {argument})*(?: {option})+"


def _options_of(wanted: str, call: Call) -> list[Field[Any]]:
    """Every command's option of that flag, the call's own first."""
    name = wanted.removeprefix("--").replace("-", "_")
    declared = [call.options, *(group.options() for group in _groups(Settings) if not call.in_job)]
    found = (options[key] for options in declared for key in (name, name + "_") if key in options)
    return [option for option in found if flag(option.name) == wanted]


def _groups(group: type[Settings]) -> Iterator[type[Settings]]:
    for subclass in group.__subclasses__():
        yield subclass
        yield from _groups(subclass)


def _value_at(text: str, at: int, options: list[Field[Any]], call: Call, *, repeated: bool) -> tuple[str | None, int]:
    """The value after a flag, as Python writes it, and its end. The next word may as well go on with the sentence."""
    rest, with_values = text[at:], [option for option in options if option.default is not False]
    if not with_values:
        return "True", at
    if quoted := re.match(f"(?s) ({_QUOTED})", rest):
        return quoted[1], at + quoted.end()
    for given in call.texts(options[0].name):
        if re.match(rf" {re.escape(given)}(?![^\s.,:;])", rest):
            return f'"{given}"', at + 1 + len(given)
    if found := re.match(rf" (?!--)({_BARE_WORD}|[.,](?!\w))", rest):
        word, end = found[1], at + found.end()
        if re.fullmatch(_NUMBER, word):
            return word, end
        in_a_list = repeated or text.startswith(f" {flag(options[0].name)} ", end)
        if in_a_list or not re.fullmatch("[a-z]+|[A-Z][a-z]*", word) or word in _usual_values(with_values):
            return f'"{word}"', end
    return ("True" if options[0].default is False else None), at


def _usual_values(options: list[Field[Any]]) -> set[Any]:
    listed = " ".join(found for option in options for found in re.findall(_LISTED, option.metadata["help"] or ""))
    choices = (choice for option in options for choice in option.metadata["choices"])
    return {"none", *choices, *re.findall(r"[\w-]+", listed)}
