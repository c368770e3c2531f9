"""A file's lines: text in any usual encoding, or a workbook's sheets as tab-separated text."""

import codecs
import os
import re

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.records import limits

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
# The upright lines of a table that a program has drawn.
_RULING = re.compile("[│┃║]")


def read_pages(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """The lines of each worksheet, by its name. A text file is one page, without a name."""
    try:
        with open(path, "rb") as file:
            content = file.read(limits.MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > limits.MOST_BYTES:
        raise limits.too_large(path, f"is larger than {limits.MOST_BYTES >> 20} MB")
    if content.startswith(_WORKBOOKS):
        from yahtzee_oracle.records.workbooks import worksheets

        return worksheets(path, content)
    text = _decode(content)
    if content.startswith(_DOCUMENTS) or _CONTROL.search(text):
        raise InputError(
            f"{path} is not plain text. Save or export it as CSV or as text, and replay that."
        )
    if max(text.count("\n"), text.count("\r")) > limits.MOST_LINES:
        raise limits.too_large(path, f"has more than {limits.MOST_LINES:,} lines")
    text = _RULING.sub("|", _INVISIBLE.sub("", text)).removesuffix("\x1a")
    return {"": re.split("\r{0,3}\n|\r", text)}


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
