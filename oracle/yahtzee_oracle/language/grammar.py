"""Parses text with lark, and knows what to say when the text does not parse."""

from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from yahtzee_oracle.errors import did_you_mean
from yahtzee_oracle.language import limits
from yahtzee_oracle.language.source import SCORING_BY_THROW, Place, RuleError, Source

# What people write from habit, and what this language has instead.
HABITS = {
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`, or `!=` to compare.",
    ";": "Leave it out: nothing is needed between declarations.",
    "{": "Leave braces out. A `when` block ends with `end`.",
    ".": "Numbers are whole, and a range is written `1..6`.",
    '"': "Names take no quotes, and a sentence goes on a `##` line above its rule.",
    "'": "Names take no quotes, and a sentence goes on a `##` line above its rule.",
}
DESCRIPTIONS = {
    "NAME": "a name",
    "INT": "a number",
    "COMPARE": "a comparison",
    "TIMES": "`*`",
    "REQUIRE": "`require`",
    "EXTENDS": "`extends`",
    "$END": "the end",
}


@cache
def _lark() -> Lark:
    return Lark.open(
        "grammar.lark",
        rel_to=__file__,
        parser="lalr",
        lexer="basic",
        start=["file", "claim"],
        propagate_positions=True,
    )


def parse_tree(source: Source, start: str) -> list[Any]:
    """Nested lists, which can be cached: each is a kind, its start, its end and its parts."""
    try:
        return _as_lists(_lark().parse(source.text, start=start), source, 0)
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        fix = HABITS.get(error.char, "Remove it, or start a comment with `#`.")
        raise RuleError(Place(source, at, at + 1), f"{error.char!r} has no meaning", fix) from None
    except UnexpectedToken as error:
        raise _explain(error, source) from None


def _as_lists(node: Tree[Token] | Token, source: Source, nesting: int) -> list[Any]:
    if isinstance(node, Token):
        return [node.type, node.start_pos, node.end_pos]
    start, end = (0, 0) if node.meta.empty else (node.meta.start_pos, node.meta.end_pos)
    if nesting > limits.NESTING:
        raise RuleError(
            Place(source, start, end),
            f"this is nested deeper than the limit of {limits.NESTING} levels",
            "Move a part of it into a `def` of its own.",
        )
    parts = (child and _as_lists(child, source, nesting + 1) for child in node.children)
    return [str(node.data), start, end, *parts]


def keywords() -> set[str]:
    """The words that cannot be names."""
    spelled = {t.pattern.value for t in _lark().terminals if t.pattern.value.isalpha()}
    return spelled | {"extends", "require"}


def _place(token: Token, source: Source) -> Place:
    return Place(source, token.start_pos or 0, token.end_pos or 0)


def _explain(error: UnexpectedToken, source: Source) -> RuleError:
    token = error.token
    expected = error.accepts or error.expected
    at_end = token.type == "$END"
    earlier = list(_lark().lex(source.text[: None if at_end else token.start_pos]))
    previous = earlier[-1] if earlier else None

    for suspect in (token, previous):
        if suspect is not None and suspect.type == "NAME":
            starts_line = not source.text[: suspect.start_pos].rpartition("\n")[2].strip()
            guess = did_you_mean(suspect, sorted(keywords()), closeness=0.75)
            if guess and (suspect is token or starts_line):
                return RuleError(_place(suspect, source), f"`{suspect}` is not a keyword", guess)

    wanted = f"Expected {_list(expected)}."
    if previous is not None and previous.type == "INT" and wanted == "Expected `..`.":
        wanted += f" A type is a range, such as `1..{previous}`."
    elif token == "," and [word.type for word in earlier[-4:]] == ["BOX", "NAME", "LPAR", "NAME"]:
        wanted = f"A box gets only the dice. {SCORING_BY_THROW}"
    if previous is not None and (
        at_end or (token.line != previous.end_line and token in keywords())
    ):
        end = previous.end_pos or 0
        return RuleError(
            Place(source, end, end), f"something is missing after `{previous}`", wanted
        )
    if at_end:
        return RuleError(Place(source, 0, 0), "there is nothing here", wanted)
    if token == "=" and "COMPARE" in expected:
        wanted = "Write `==` to compare, or `:=` to assign."
    elif token == "=" and "`:=`" in wanted:
        wanted = "Write `:=` to assign."
    elif token in keywords() and "NAME" in expected:
        wanted += f" `{token}` is a keyword, so it cannot be a name."
    elif token.type == "NAME" and previous is not None and previous.type == "NAME":
        wanted += f" If `{previous} {token}` is one name, write `{previous}_{token}`."
    return RuleError(
        _place(token, source), f"`{token}` is not expected here", HABITS.get(token, wanted)
    )


def _list(expected: set[str]) -> str:
    """The terminals in words, with the many that start or continue an expression as one."""
    groups = {
        "an expression": {"TRUE", "FALSE", "NOT", "ALLOWED", "NAME", "BOX", "INT", "MINUS"},
        "an operator": {"COMPARE", "PLUS", "MINUS", "TIMES", "AND", "OR", "IMPLIES", "IF", "IN"},
        "a declaration such as `def`": {"DEF", "TYPE", "ROW", "BOX", "STATE", "ACTION", "LEVEL"},
    }
    extras = {
        "an expression": {"LPAR", "LSQB"},
        "an operator": {"NOT", "AFTER", "THEN", "LPAR", "LSQB"},
        "a declaration such as `def`": {"INVARIANT", "THEOREM", "SUMMARY", "EXAMPLE", "EXTEND"}
        | {"EXTENDS", "WITHDRAW", "OVERRIDE", "$END"},
    }
    found = [name for name, members in groups.items() if len(members & expected) > 4]
    rest = expected.difference(*(groups[name] | extras[name] for name in found))
    if "NAME" in rest:
        rest -= {"BOX"}
    words = sorted(
        DESCRIPTIONS.get(name) or f"`{_lark().get_terminal(name).pattern.value}`" for name in rest
    )
    *most, last = words + found
    return f"{', '.join(most)} or {last}" if most else last
