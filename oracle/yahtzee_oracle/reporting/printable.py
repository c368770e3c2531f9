"""Keeps users' text as text: in a terminal, in Markdown and in XML."""

import re

_MARKUP = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|[\\<>&\[\]*|`~]|(?<!\w)_|_(?!\w)")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([#+=-]|(?<=\d)[.)](?= ))")


def printable(text: str) -> str:
    """Control characters are spelled out, as in `\\x1b`. Line breaks stay. XML can hold this."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(map(_spelled_out, text))


def one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))


def markdown(text: str) -> str:
    """One line, in which only `code` is markup."""
    escaped = _MARKUP.sub(
        lambda match: match[0] if match[1] else _escaped(match[0]), one_line(text)
    )
    return _STARTS_A_BLOCK.sub(r"\1\\\2", escaped)


def _escaped(character: str) -> str:
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;"}.get(character, f"\\{character}")


def _spelled_out(character: str) -> str:
    if character.isprintable() or character == "\n":
        return character
    return " " if character in "\t\xa0" else character.encode("unicode_escape").decode()
