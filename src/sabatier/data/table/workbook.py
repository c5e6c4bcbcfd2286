"""The sheets of an Excel workbook, with each cell as Excel shows it."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from sabatier.data import limits
from sabatier.data.table.grid import UNCALCULATED, Cell, Grid, as_cell
from sabatier.errors import InputError, LimitError, SabatierError

SheetReader = Callable[[int | None], Grid]
"""Reads that many rows of a sheet, or all of them."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError, OSError)
# openpyxl's streaming reader, which keeps memory low, reports neither of these.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NO_VALUE = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_LITERALS = re.compile(r'"[^"]*"|\\.')


@contextmanager
def open_sheets(path: Path) -> Iterator[tuple[dict[str, SheetReader], list[str]]]:
    """A reader for each sheet, and the names of those that are not hidden."""
    with _guarded(path), path.open("rb") as stream:
        reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
        if sum(member.file_size for member in reader.archive.infolist()) > limits.UNPACKED_BYTES:
            raise LimitError(
                f"{path.name} unpacks to more than the limit of {limits.UNPACKED_BYTES // 10**6} "
                "MB. Copy the table into a new workbook, or save its sheet as CSV."
            )
        reader.read()
        sheets = reader.wb.worksheets
        if len(sheets) > limits.SHEETS:
            raise LimitError(
                f"{path.name} has more than the limit of {limits.SHEETS} sheets. "
                "Copy the table into a new workbook."
            )
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        yield (
            {
                s.title: partial(_grid, s, partial(reader.archive.read, parts[s.title]))
                for s in sheets
            },
            [sheet.title for sheet in sheets if sheet.sheet_state == "visible"],
        )


@contextmanager
def _guarded(path: Path) -> Iterator[None]:
    try:
        # openpyxl warns of every style and extension that it skips.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except (SabatierError, PermissionError):
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path.name} is damaged, has a password, or is no Excel workbook ({error}). "
            "Open it in Excel and save it again as .xlsx or as 'CSV UTF-8'."
        ) from error


def _grid(sheet: Any, read_xml: Callable[[], bytes], most: int | None) -> Grid:
    name, xml = f"Sheet '{sheet.title}'", read_xml()
    # Counting in the XML refuses a huge sheet in a fraction of the time that parsing takes.
    if most is None and xml.count(b"</c>") > limits.ROWS:
        filled_rows = xml.count(b"</c></row>")
        limits.check_size(filled_rows - 1, xml.count(b"</c>") // max(filled_rows, 1), name)
    sheet.reset_dimensions()  # Formatted but empty cells often stretch the stated size.
    rows: list[list[Cell]] = []
    width = blank = 0
    for cells in sheet.iter_rows(max_row=most):
        row = [_shown(cell) for cell in cells]
        while row and row[-1] == "":
            row.pop()
        blank = 0 if row else blank + 1
        if row:
            width = max(width, len(row))
            limits.check_size(len(rows), width, name)
        elif blank > 2**20:
            break  # Past the last row that Excel has.
        rows.append(row)
    _mark_uncalculated(rows, xml)
    _fill_merged(rows, xml)
    return Grid(name, rows)


def _shown(cell: Any) -> Cell:
    value = as_cell(cell.value)
    if isinstance(value, float):
        if "%" in cell.number_format and "%" in _LITERALS.sub("", cell.number_format):
            return f"{value * 100:.15g}%"
    return value


def _mark_uncalculated(rows: list[list[Cell]], xml: bytes) -> None:
    for reference in _NO_VALUE.findall(xml) if b"<f" in xml else ():
        row, column = coordinate_to_tuple(reference.decode())
        if row <= min(len(rows), limits.ROWS) and column <= limits.COLUMNS:
            _put(rows[row - 1], column, UNCALCULATED)


def _fill_merged(rows: list[list[Cell]], xml: bytes) -> None:
    """Give each cell of a merged range the value that it shows."""
    width = max(map(len, rows), default=0)
    height = max((number for number, row in enumerate(rows, 1) if row), default=0)
    budget = limits.CELLS
    for reference in _MERGED.findall(xml):
        left, top, right, bottom = range_boundaries(reference.decode())
        if top <= height and left <= len(rows[top - 1]) and budget > 0:
            for row in rows[top - 1 : min(bottom, height)]:
                for column in range(left, min(right, width) + 1):
                    _put(row, column, rows[top - 1][left - 1])
                    budget -= 1


def _put(row: list[Cell], column: int, value: Cell) -> None:
    row.extend([""] * (column - len(row)))
    row[column - 1] = value
