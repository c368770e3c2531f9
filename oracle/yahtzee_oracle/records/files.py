"""A file's lines: text in any usual encoding, or a workbook's sheets as tab-separated text."""

import codecs
import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress

from yahtzee_oracle.errors import InputError

MOST_BYTES = 64 << 20
MOST_LINES = 1_000_000
MOST_CELLS = 10_000_000
# A workbook spends about 40 bytes on a cell.
MOST_UNPACKED_BYTES = 400 << 20
# UTF-32's little-endian mark starts like UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENTS = (b"%PDF", b"{\\rtf")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
# Byte-order marks, and the colours in a program's captured output.
_INVISIBLE = re.compile(r"\ufeff|\x1b\[[\d;]*m")
_SPLIT = "Split it into several files."


def read_pages(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """The lines of each worksheet, by its name. A text file is one page, without a name."""
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is larger than {MOST_BYTES >> 20} MB. {_SPLIT}")
    if content.startswith(_WORKBOOKS):
        return _worksheets(path, content)
    text = _decode(content)
    if content.startswith(_DOCUMENTS) or _CONTROL.search(text):
        raise InputError(
            f"{path} is not plain text. Save or export it as CSV or as text, and replay that."
        )
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise InputError(f"{path} has more than {MOST_LINES:,} lines. {_SPLIT}")
    return {"": re.split("\r{0,3}\n|\r", _INVISIBLE.sub("", text).removesuffix("\x1a"))}


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    # In UTF-16 without a mark, every other byte is zero.
    for encoding, high_bytes in (("utf-16-le", content[1::2]), ("utf-16-be", content[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return content.decode(encoding, errors="replace")
    try:
        return content.decode()
    except UnicodeDecodeError:
        # Legacy encodings agree on the letters and digits that a turn needs.
        return content.decode("cp1252", errors="replace")


def _worksheets(path: str | os.PathLike[str], content: bytes) -> dict[str, list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over {MOST_UNPACKED_BYTES >> 20} MB. {_SPLIT}")
    pages, cells = {}, 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        listed = workbook.sheets_metadata
        for name in (each.name for each in listed if each.typ == SheetTypeEnum.WorkSheet):
            sheet = workbook.get_sheet_by_name(name)
            if sheet.start is None or sheet.end is None:
                continue
            cells += sheet.height * sheet.width
            if cells > MOST_CELLS or sheet.end[0] >= MOST_LINES:
                raise InputError(
                    f"{path} spans more than {MOST_CELLS:,} cells or {MOST_LINES:,} rows. {_SPLIT}"
                )
            # Line numbers are to be the numbers of the rows.
            pages[name] = [""] * sheet.start[0] + list(map(_as_line, sheet.to_python()))
    except CalamineError as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Save it as .xlsx or .ods without a "
            "password, or export it as CSV."
        ) from None
    return pages


def _as_line(row: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="").writerow(_as_texts(row))
    return line.getvalue()


def _as_texts(row: Iterable[object]) -> Iterator[str]:
    for cell in row:
        is_whole = isinstance(cell, float) and cell.is_integer()
        yield f"{cell:.0f}" if is_whole else " ".join(str(cell).split())
