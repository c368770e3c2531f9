"""A file's lines, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import os
import re

from yahtzee_oracle.errors import InputError

_SIZE_LIMIT = 16 << 20
# UTF-32's little-endian mark starts like UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def read_lines(path: str | os.PathLike[str]) -> list[str]:
    try:
        with open(path, "rb") as file:
            content = file.read(_SIZE_LIMIT + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > _SIZE_LIMIT:
        raise InputError(f"{path} is larger than {_SIZE_LIMIT >> 20} MB. Give one game a file.")
    text = _decode(content)
    if content.startswith(_DOCUMENTS) or _CONTROL.search(text):
        raise InputError(
            f"{path} is not plain text. Save or export it as CSV or as text, and replay that."
        )
    return re.split("\r*\n|\r", text.replace("\ufeff", "").removesuffix("\x1a"))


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
