"""The settings of a load. Building them checks all that can be checked without opening anything."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from basket.errors import InputError
from basket.settings import REQUIRED, Resources, flag, option

LAYOUTS = ("lines", "baskets", "matrix")
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class LoadSettings(Resources, kw_only=False):
    file: Any = option(REQUIRED, "FILE...", "CSV, TSV, JSON Lines, Parquet or Excel files, or globs.", argument=True)
    table: str = option(REQUIRED, "NAME", "The table to load into.")
    _: KW_ONLY
    layout: str = option(
        "lines",
        None,
        "A row is an order line (or any record), a list of items, or a 0/1 cell for each item.",
        choices=LAYOUTS,
    )
    append: bool = option(False, None, "Add to the table. Baskets that it has are skipped.")
    replace: bool = option(False, None, "Overwrite the table.")
    replace_baskets: bool = option(False, None, "Add to the table, and take changed baskets for corrections.")
    split_baskets: bool = option(
        False, None, "Add to the table, and join the parts of baskets that several files share."
    )
    repeats: str | None = option(
        None,
        None,
        "Add to the table. Where nothing tells, rows that equal stored ones are the same sales (skip) or not (keep).",
        choices=("skip", "keep"),
    )
    basket: Sequence[str] = option((), "COLUMN", 'The basket key; repeat it for several columns. "none" for no key.')
    status: Sequence[str] = option((), "COLUMN", "A later export may change this column of a sale. Repeatable.")
    sheet: Sequence[str] = option((), "NAME", "The sheet to read. Repeatable.")
    encoding: str = option("utf-8", "NAME", "The one that the file was saved in, such as cp1252, gbk or utf-16.")
    delimiter: str | None = option(None, "CHAR", "A character, tab or space. Default: found from the file.")
    no_quotes: bool = option(False, None, "Take quotes for ordinary characters.")
    skip: int | None = option(None, "N", "The number of lines above the table. Default: found from the file.", least=0)
    columns: str | Sequence[str] = option((), "A,B,C", "The column names of a file without a header.")
    decimal: str | None = option(None, "MARK", "The decimal mark: . or ,")
    date_format: str | None = option(None, "FORMAT", "Such as %d/%m/%Y or %m/%d/%Y.")
    text: Sequence[str] = option((), "COLUMN", "Keep this column as text. Repeatable.")
    number: Sequence[str] = option((), "COLUMN", "This column holds numbers. Repeatable.")
    date: Sequence[str] = option((), "COLUMN", "This column holds dates. Repeatable.")

    def check(self) -> None:
        vars(self)["file"] = tuple(self.file) if isinstance(self.file, list | tuple | set) else (self.file,)
        if not self.file or not all(isinstance(name, str | os.PathLike) and os.fspath(name) for name in self.file):
            raise InputError("Name the file to load: a path, or a glob such as exports/*.csv.")
        if not self.table.strip():
            raise InputError("--table is empty. Name the table to load into, such as sales.")
        if self.append and self.replace:
            raise InputError("Pass --append or --replace, not both.")
        if self.replace_baskets and self.split_baskets:
            raise InputError("Pass --replace-baskets or --split-baskets, not both.")
        for name in ("replace_baskets", "split_baskets"):
            if getattr(self, name) and self.has_no_key:
                raise InputError(f"{flag(name)} goes by basket key. Leave out --basket none.")
        for name in ("basket", "status", "sheet", "columns", "text", "number", "date"):
            if not all(isinstance(value, str) for value in getattr(self, name)):
                raise InputError(f"{flag(name)} must be a list of names.")
        if self.layout != "lines" and (self.text or self.number or self.date or self.columns):
            raise InputError("--text, --number, --date and --columns are for --layout lines. Leave them out.")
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
    def has_no_key(self) -> bool:
        return [name.lower() for name in self.basket] == ["none"]

    @property
    def key(self) -> tuple[str, ...]:
        return () if self.has_no_key else tuple(self.basket)

    @property
    def remedies(self) -> list[str]:
        """The answers to what an append may ask."""
        return list(filter(None, ["replace" * self.replace_baskets, "split" * self.split_baskets, self.repeats]))

    @property
    def repeats_remedy(self) -> str:
        how = "Copy the file, and load the copy by hand without --append and with" if self.repeats else "Pass"
        return f"{how} --repeats skip if they are the same sales, or --repeats keep if they are further ones."

    @property
    def adds_to_table(self) -> bool:
        return self.append or (bool(self.remedies) and not self.replace)

    @property
    def names_one_file(self) -> bool:
        """Whether there is one file, named outright and not by a glob."""
        return len(self.file) == 1 and os.path.isfile(os.path.expanduser(self.file[0]))
