"""Tables of labels, read as spreadsheets save them and written so that spreadsheets run nothing in them.

The header is the line, under whichever separator, that names most of the columns the caller knows. That one rule
passes over titles and export notes, and tells semicolons and tabs from commas.
"""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from live.files.atomic import replacing
from models.refusal import Refusal

MOST_BYTES = 64_000_000
MOST_ROWS = 200_000
HEADER_WITHIN_ROWS = 50
SEPARATORS = ",;\t"
BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null"}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SURELY_DECIMAL_COMMA = re.compile(r"[+-]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")
_GROUPING_SPACE = re.compile(r" (?=\d{3}\b|%)")
_SWAP_MARKS = str.maketrans(",.", ".,")


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    decimal_commas: bool  # some number in the table can be read in no other way

    def text(self, column: str) -> str:
        """The cell without its outer spaces; empty if the table has no such column."""
        return self.cells.get(column, "")

    def refusal(self, column: str, problem: str) -> Refusal:
        """For the caller to raise; `problem` gives the cause and the next step."""
        shown = " ".join(self.text(column).split())[:200]
        return Refusal(f'{self.path}, line {self.line}: the {column} "{shown}" {problem}.')

    def number(
        self, column: str, lowest: float = -math.inf, highest: float = math.inf, blank: float | None = None
    ) -> float:
        """The cell's number. An empty cell gives `blank`, or is refused if that is None."""
        text = _GROUPING_SPACE.sub("", unicodedata.normalize("NFKC", self.text(column)).lower().replace("\u2212", "-"))
        if text in BLANKS and blank is not None:
            return blank
        scale = 100 if text.endswith("%") else 1
        # "1.234" is in doubt only where the table writes commas, and "1,234" only where nothing shows that it does.
        forms = [text, text.translate(_SWAP_MARKS)] if "," in text or self.decimal_commas else [text]
        readings = [_reading(form.removesuffix("%")) for form in forms]
        fitting = sorted(
            {value / scale for value in readings if value is not None and lowest <= value / scale <= highest}
        )
        if len(fitting) > 1 and not ("," in text and self.decimal_commas):
            raise self.refusal(column, f"could be {fitting[0]:g} or {fitting[1]:g}; write it with one more decimal")
        if fitting:
            return min(fitting, key=abs)
        span = f" from {lowest:g} to {highest:g}" if math.isfinite(lowest) and math.isfinite(highest) else " in range"
        raise self.refusal(column, f"is not a number{span}; correct it or delete the row")

    def file(self, column: str) -> Path:
        """The absolute path of a file that exists, named from the table's own folder."""
        text = self.text(column)
        # The table may have been typed on another system than the one that named the file.
        spellings = [text, *(unicodedata.normalize(form, text.replace("\\", "/")) for form in ("NFC", "NFD", "NFKC"))]
        for spelling in spellings:
            try:
                if (path := self.path.parent / Path(spelling).expanduser()).is_file():
                    return path.resolve()
            except (OSError, RuntimeError):
                continue
        raise self.refusal(column, f"is not a file; give its path from {self.path.parent.resolve()}")


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]  # in lower case, with "_" for inner spaces
    rows: tuple[Row, ...]


def read_table(path: Path, needs: Sequence[str] = (), may_have: Sequence[str] = ()) -> Table:
    """A table of at least one row, with every column in `needs`. Those in `may_have` help to find the header."""
    text = _read_text(path)
    known = {*needs, *may_have}
    try:
        headers = [
            (len(known.intersection(map(_column_name, cells))), len(cells), -line, separator)
            for separator in SEPARATORS
            for line, cells in islice(_records(text, separator), HEADER_WITHIN_ROWS)
        ]
        found, _, before_header, separator = max(headers, default=(0, 0, 0, ","))
        if not found:
            wanted = ", ".join(needs or may_have[:8])
            raise Refusal(f"{path} has no line of column names; start it with one that has {wanted}.")
        records = (record for record in _records(text, separator) if record[0] >= -before_header)
        (header_line, header), *body = islice(records, MOST_ROWS + 2)
    except csv.Error as error:
        raise Refusal(f"{path} is not a readable table ({error}); save it again as CSV UTF-8.") from error

    names = [_column_name(cell) for cell in header]
    columns = tuple(filter(None, names))
    if missing := [name for name in needs if name not in columns]:
        raise Refusal(f'{path} has no column "{missing[0]}" in line {header_line}; add it, or rename the right one.')
    if len(set(columns)) < len(columns):
        twice = Counter(columns).most_common(1)[0][0]
        raise Refusal(f'{path} has two columns "{twice}" in line {header_line}; rename or delete one.')
    if not body:
        raise Refusal(f"{path} has no rows under its column names; add one for each example.")
    if len(body) > MOST_ROWS:
        raise Refusal(f"{path} has more than {MOST_ROWS:,} rows; use a part of it.")
    for line, cells in body:
        if len(cells) > len(names):
            raise Refusal(
                f'{path}, line {line}: "{cells[-1][:200]}" lies beyond the last named column; '
                f'name that column, or put quotes around any value that holds "{separator}".'
            )
    commas = any("," in cell and _SURELY_DECIMAL_COMMA.fullmatch(cell) for _, cells in body for cell in cells)
    rows = (Row(path, line, dict(zip(names, cells, strict=False)), commas) for line, cells in body)
    return Table(path, columns, tuple(rows))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write CSV that Excel opens as UTF-8, with an apostrophe before any text that it would take for a formula."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(
            [f"'{cell}" if isinstance(cell, str | Path) and _is_formula(str(cell)) else cell for cell in row]
            for row in (columns, *rows)
        )


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"{path} is larger than {MOST_BYTES // 10**6} MB, the limit for a table; use a part of it.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise Refusal(f"{path} could not be read ({error.strerror}); check its name and permissions.") from error
    except UnicodeError as error:
        raise Refusal(f"{path} is not UTF-8 text; save it from the spreadsheet as CSV UTF-8.") from error


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line's number and without the empty cells at its end."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for record in reader:
        cells = [cell[1:] if cell[:1] == "'" and _is_formula(cell[1:]) else cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _is_formula(text: str) -> bool:
    return text.lstrip(" ").startswith(FORMULA_STARTS)


def _column_name(cell: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _reading(text: str) -> float | None:
    """The value with a point as the decimal mark, and commas only between thousands."""
    if not (_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text)):
        return None
    value = float(text.replace(",", ""))
    return value if math.isfinite(value) else None
