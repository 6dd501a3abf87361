"""The settings of a load. Building them checks all that can be checked without opening anything."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass
from typing import Any

from basket.errors import InputError, did_you_mean
from basket.settings import Settings, flag

LAYOUTS = ("lines", "baskets", "matrix")
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class LoadSettings(Settings):
    file: tuple[Any, ...]  # paths or globs
    table: str
    layout: str = "lines"
    append: bool = False
    replace: bool = False
    replace_baskets: bool = False
    basket: tuple[str, ...] = ()
    sheet: tuple[str, ...] = ()
    encoding: str = "utf-8"
    delimiter: str | None = None
    no_quotes: bool = False
    skip: int | None = None
    columns: str | tuple[str, ...] = ()
    decimal: str | None = None
    date_format: str | None = None
    text: tuple[str, ...] = ()
    number: tuple[str, ...] = ()
    date: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.file, os.PathLike):
            object.__setattr__(self, "file", (self.file,))
        super().__post_init__()

    def check(self) -> None:
        super().check()
        if not self.file or not all(isinstance(name, str | os.PathLike) and os.fspath(name) for name in self.file):
            raise InputError("Name the file to load: a path, or a glob such as exports/*.csv.")
        if not self.table.strip():
            raise InputError("--table is empty. Name the table to load into, such as sales.")
        if self.layout not in LAYOUTS:
            hint = did_you_mean(self.layout, LAYOUTS)
            raise InputError(f'--layout "{self.layout}" is unknown.{hint} Pass lines, baskets or matrix.')
        if self.append and self.replace:
            raise InputError("Pass --append or --replace, not both.")
        if self.replace_baskets and self.compares_nothing:
            raise InputError("--replace-baskets goes by basket key. Leave out --basket none.")
        for name in ("basket", "sheet", "columns", "text", "number", "date"):
            if not all(isinstance(value, str) for value in getattr(self, name)):
                raise InputError(f"{flag(name)} must be a list of names.")
        if self.layout != "lines" and (self.text or self.number or self.date or self.columns):
            raise InputError("--text, --number, --date and --columns are for --layout lines. Leave them out.")
        self.require_at_least(0, "skip")
        self._check_spellings()

    def _check_spellings(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise InputError(f'--encoding "{self.encoding}" is unknown. Pass utf-8, cp1252 or the like.') from None
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f'--delimiter "{self.delimiter}" cannot separate cells. Pass one character, tab or space.')
        if self.decimal not in (None, ".", ","):
            raise InputError(f'--decimal "{self.decimal}" is not a decimal mark. Pass . for 1,234.5 or , for 1.234,5.')
        if self.date_format is not None and not all(
            any(code in self.date_format for code in codes) for codes in (("%d", "%-d"), ("%Y", "%y"))
        ):
            raise InputError(
                f'--date-format "{self.date_format}" is not a format of a date. Pass %d/%m/%Y for day first, '
                "or %m/%d/%Y for month first."
            )

    @property
    def separator(self) -> str | None:
        return None if self.delimiter is None else _DELIMITER_NAMES.get(self.delimiter.lower(), self.delimiter)

    @property
    def column_names(self) -> list[str]:
        return self.columns.split(",") if isinstance(self.columns, str) else list(self.columns)

    @property
    def compares_nothing(self) -> bool:
        """Whether the user has said that every row is new."""
        return [name.lower() for name in self.basket] == ["none"]

    @property
    def key(self) -> tuple[str, ...]:
        return () if self.compares_nothing else self.basket

    @property
    def adds_to_table(self) -> bool:
        return self.append or (self.replace_baskets and not self.replace)
