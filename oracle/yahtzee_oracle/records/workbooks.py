"""A workbook's sheets as tab-separated lines."""

import csv
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.records import limits

# Stands for a formula that failed, or was never worked out.
NO_RESULT = "#FORMULA!"
_XLSX_FORMULA = re.compile(rb'<(\w+:)?f[ >/]|t="e"')
_ODS_FORMULA_OR_UNTYPED = re.compile(
    rb":formula=|<table:table-cell(?![^<>]*value-type)[^<>]*(?<!/)>"
)
# What unpacking and parsing may raise on a damaged or locked file.
_DAMAGE = (ElementTree.ParseError, zlib.error, EOFError, LookupError, ValueError, RuntimeError)


class _Block(NamedTuple):
    """Cells that all hold one text, which calamine leaves empty."""

    rows: range
    columns: range
    text: str


def worksheets(path: str | os.PathLike[str], content: bytes) -> dict[str, list[str]]:
    """Each line's number is that of its row."""
    pages, cells = {}, 0
    try:
        missed = _missed_cells(path, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        listed = workbook.sheets_metadata
        for name in (each.name for each in listed if each.typ == SheetTypeEnum.WorkSheet):
            sheet, blocks = workbook.get_sheet_by_name(name), missed.get(name, [])
            corners = [corner for corner in (sheet.start, sheet.end) if corner]
            corners += [(b.rows[end], b.columns[end]) for b in blocks for end in (0, -1)]
            if not corners:
                continue
            rows, columns = (range(min(each), max(each) + 1) for each in zip(*corners, strict=True))
            cells += len(rows) * len(columns)
            if cells > limits.MOST_CELLS or rows.stop > limits.MOST_LINES:
                raise limits.too_large(
                    path, f"spans over {limits.MOST_CELLS:,} cells or {limits.MOST_LINES:,} rows"
                )
            grid = _grid(sheet, blocks, rows, columns)
            pages[name] = [""] * rows.start + list(map(_as_line, grid))
    except (CalamineError, *_DAMAGE) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Save it as .xlsx or .ods without a "
            "password, or export it as CSV."
        ) from None
    return pages


def _grid(
    sheet: CalamineSheet, blocks: list[_Block], rows: range, columns: range
) -> list[list[object]]:
    grid: list[list[object]] = [[""] * len(columns) for _ in rows]
    if sheet.start:
        left = sheet.start[1] - columns.start
        for at, values in enumerate(sheet.to_python(), sheet.start[0] - rows.start):
            grid[at][left : left + len(values)] = values
    for block in blocks:
        for row, column in product(block.rows, block.columns):
            grid[row - rows.start][column - columns.start] = block.text
    return grid


def _as_line(row: Iterable[object]) -> str:
    """As a spreadsheet does, it shows 15 digits of a number."""
    line = io.StringIO()
    texts = (f"{c:.15g}" if isinstance(c, float) else " ".join(str(c).split()) for c in row)
    csv.writer(line, delimiter="\t", lineterminator="").writerow(texts)
    return line.getvalue()


def _missed_cells(path: str | os.PathLike[str], content: bytes) -> dict[str, list[_Block]]:
    found: dict[str, list[_Block]] = {}
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
            raise limits.too_large(path, f"unpacks to over {limits.MOST_UNPACKED_BYTES >> 20} MB")
        for member, search in (("xl/workbook.xml", _in_xlsx), ("content.xml", _in_ods)):
            for name, block in search(archive) if member in archive.namelist() else ():
                found.setdefault(name, []).append(block)
    return found


def _in_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Block]]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.attrib["Id"]: each.attrib["Target"] for each in relations}
    # A program that cannot work out formulas stores 0, and asks the spreadsheet to do it.
    is_stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for sheet in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        xml = archive.read("xl/" + targets[sheet["id"]].removeprefix("/xl/"))
        for tag, cell in _elements(xml) if _XLSX_FORMULA.search(xml) else ():
            if tag == "c" and (place := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))):
                kind, value = cell.get("t"), cell.findtext("{*}v")
                is_unknown = (is_stale and value == "0") or not (value or kind == "str")
                if kind == "e" or (is_unknown and cell.find("{*}f") is not None):
                    column = sum(26**n * (ord(c) - 64) for n, c in enumerate(place[1][::-1]))
                    row = int(place[2])
                    yield (
                        sheet["name"],
                        _Block(range(row - 1, row), range(column - 1, column), NO_RESULT),
                    )
            elif tag == "row":
                cell.clear()


def _in_ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Block]]:
    xml = archive.read("content.xml")
    blocks: list[_Block] = []
    in_row: list[tuple[range, str]] = []
    rows = columns = range(0)
    for tag, element in _elements(xml) if _ODS_FORMULA_OR_UNTYPED.search(xml) else ():
        own = _attributes(element)
        if tag.endswith("table-cell"):
            columns = range(columns.stop, columns.stop + int(own.get("number-columns-repeated", 1)))
            text = " ".join("".join(each.itertext()) for each in element.iterfind("{*}p"))
            is_untyped = "value-type" not in own
            if "formula" in own and (
                "error" in element.attrib.values() or (is_untyped and not text)
            ):
                in_row.append((columns, NO_RESULT))
            elif is_untyped and text:
                in_row.append((columns, text))
        elif tag == "table-row":
            rows = range(rows.stop, rows.stop + int(own.get("number-rows-repeated", 1)))
            blocks += [_Block(rows, *each) for each in in_row]
            in_row, columns = [], range(0)
            element.clear()
        elif tag == "table":
            yield from ((own.get("name", ""), block) for block in blocks)
            blocks, rows = [], range(0)


def _elements(xml: bytes) -> Iterator[tuple[str, ElementTree.Element]]:
    """Each element as it ends, with its tag less the namespace."""
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        yield element.tag.rpartition("}")[2], element


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
