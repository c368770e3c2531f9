"""Reads the user's source: which function holds a line, and which words stand in it."""

import ast
import linecache
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from yahtzee_oracle.reporting.finding import SourceLine

Line: TypeAlias = tuple[str, int]
# A line names a rule if it has more than this share of the rule's words.
MOST_WORDS = 0.5
_ROW_OF_A_TABLE = re.compile(r"[:=,].*\b[1-9]")
_WIDEST_LINE = 200


def read_afresh() -> None:
    """A file may have been edited since an earlier check in this process."""
    linecache.checkcache()
    _functions.cache_clear()


def quoted(line: Line) -> SourceLine:
    file, number = line
    path = Path(file)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return SourceLine(str(shown), number, linecache.getline(file, number).strip()[:_WIDEST_LINE])


def function_of(line: Line) -> tuple[str, str]:
    return line[0], _functions(line[0]).get(line[1], "")


def words_for(rule: str, calls: Mapping[str, str]) -> set[str]:
    """The words of a rule's name, and those of its call that not every box's call has."""
    shared = set.intersection(*map(_split, calls.values())) if len(calls) > 1 else set()
    return _split(rule) | _split(calls.get(rule, "")) - shared


def mentions(line: Line, words: Collection[str]) -> float:
    """The share of the words that stand in the line, or in the name of its function."""

    def share(text: str) -> float:
        theirs = _split(text)
        joined = {a + b for a in words for b in words} & theirs  # as in `fullhouse`
        return 1.0 if joined else len(theirs.intersection(words)) / (len(words) or 1)

    code = linecache.getline(*line).partition("#")[0]
    # A function that is named after the rule is a better lead than a line that calls it.
    return max(share(code), 1.1 * share(function_of(line)[1]))


def table_rows(files: set[str], words: Collection[str]) -> list[Line]:
    """The lines outside any function that name the box and hold a number."""
    rows = [
        (file, number)
        for file in sorted(files)
        for number, text in enumerate(linecache.getlines(file), 1)
        if number not in _functions(file) and _ROW_OF_A_TABLE.search(text.partition("#")[0])
    ]
    return [row for row in rows if mentions(row, words) > MOST_WORDS]


def _split(text: str) -> set[str]:
    """Its words of three letters or more, however they are joined."""
    return set(re.findall(r"[^\W\d_]{3,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()))


@lru_cache(32)
def _functions(file: str) -> dict[int, str]:
    """For each line, the name of the innermost function that holds it."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):  # It may be written for a newer Python.
        return {}
    return {
        line: node.name
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
