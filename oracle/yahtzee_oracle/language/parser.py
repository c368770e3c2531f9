"""Text to syntax trees.

Importing lark and building its tables takes longer than all the rest of loading a rule set, so a
file's tree is cached, and lark is imported only for text that is new.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from yahtzee_oracle import cache
from yahtzee_oracle.language import limits
from yahtzee_oracle.language.source import Place, RuleError, Source

GRAMMAR = Path(__file__).with_name("grammar.lark")


@dataclass(eq=False, slots=True)
class Syntax:
    """A rule of the grammar or a word, with its place. An absent optional part is None."""

    kind: str
    parts: tuple[Any, ...]
    place: Place
    _text: str | None = None

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = self.place.text
        return self._text

    def walk(self) -> Iterator["Syntax"]:
        yield self
        for part in filter(None, self.parts):
            yield from part.walk()

    def renamed(self, names: dict[str, str]) -> "Syntax":
        """A copy in which each of these names reads as its new one."""
        if self.kind == "NAME":
            return Syntax(self.kind, (), self.place, names.get(self.text, self.text))
        parts = tuple(part and part.renamed(names) for part in self.parts)
        return Syntax(self.kind, parts, self.place)

    def error(self, problem: str, fix: str) -> RuleError:
        return RuleError(self.place, problem, fix)


@lru_cache(maxsize=limits.FILES)
def parse(source: Source, start: str = "file") -> Syntax:
    def parse_anew() -> list[Any]:
        from yahtzee_oracle.language.grammar import parse_tree

        return parse_tree(source, start)

    if source.path is None:
        return _syntax(parse_anew(), source)
    key = "\0".join((GRAMMAR.read_text(encoding="utf-8"), start, ascii(source.text)))
    return _syntax(cache.cached_json("syntax", key, parse_anew), source)


def _syntax(node: list[Any], source: Source) -> Syntax:
    kind, start, end, *parts = node
    children = tuple([part and _syntax(part, source) for part in parts])
    return Syntax(kind, children, Place(source, start, end))
