"""Copies of a rule set's tree, with some parts replaced."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from yahtzee_oracle.language.tree import (
    Action,
    Call,
    Definition,
    Expr,
    Local,
    Node,
    Statement,
)

T = TypeVar("T")


def rewriter(change: Callable[[Any, Any], Any], enters: Callable[[Any], bool]) -> Callable[[T], T]:
    """Rebuilds from the leaves up. `change` gets each part that it `enters`, and its copy."""
    done: dict[Any, Any] = {}

    def rewrite(item: Any) -> Any:
        if isinstance(item, tuple):
            return tuple(map(rewrite, item))
        if isinstance(item, Mapping):
            return {name: rewrite(part) for name, part in item.items()}
        if not (isinstance(item, Node | Statement | Definition | Action) and enters(item)):
            return item
        if item not in done:
            parts = {field.name: rewrite(getattr(item, field.name)) for field in fields(item)}
            done[item] = change(item, replace(item, **parts))
        return done[item]

    return rewrite


def inlined(call: Call) -> Expr:
    """The body of a definition, in terms of the caller's own parameters."""
    names = (parameter.name for parameter in call.definition.parameters)
    given = dict(zip(names, call.arguments, strict=True))
    rewrite: Callable[[Expr], Expr] = rewriter(
        lambda _, copy: given[copy.name] if isinstance(copy, Local) else copy,
        lambda item: isinstance(item, Node),
    )
    return rewrite(call.definition.body)
