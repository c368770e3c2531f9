"""What `prove` reports of a property."""

from dataclasses import dataclass
from typing import Literal

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import After, Allowed, Expr, Operation, Property, Rule, walk
from yahtzee_oracle.proving import parameters
from yahtzee_oracle.proving.every_value import Unreached
from yahtzee_oracle.proving.goals import Reached, Unknown
from yahtzee_oracle.proving.lemmas import Obligation, Proof
from yahtzee_oracle.proving.playable import play

BY_A_GAME = "by a game"
LONGEST_LIST = 600  # in characters


@dataclass(frozen=True)
class Result:
    rule: Rule
    verdict: Literal["proved", "refuted", "unknown"]
    method: str  # what decided it, or what was tried
    note: str = ""  # what the games show
    games: tuple[tuple[Move, ...], ...] = ()  # a witness or a counterexample; for a summary, two
    obligations: tuple[Obligation, ...] = ()
    played: tuple[Move, ...] = ()  # the first game, with its entries as throws and choices
    unreached: tuple[dict[str, object], ...] = ()  # values of the parameters that no game reaches


def without_counterexample(rule: Rule, outcome: Proof | Unknown) -> Result:
    """The result of looking for a counterexample, and finding none."""
    if isinstance(outcome, Proof):
        return Result(rule, "proved", outcome.method, obligations=outcome.obligations)
    return Result(rule, "unknown", "tried " + ", then ".join(outcome.tried))


def never_reached(property: Property, what: str, unreached: Unreached) -> Result:
    names, proof = property.parameters, unreached.proof
    note = f"No game reaches {what}{_for_which(property, unreached) if names else ''}."
    if not unreached.is_all:
        note += " Some other values were not decided."
    choices = tuple(
        {p.name: parameters.as_json(p.type, value) for p, value in zip(names, choice, strict=True)}
        for choice in unreached.choices
        if choice
    )
    return Result(property.rule, "refuted", proof.method, note, (), proof.obligations, (), choices)


def _for_which(property: Property, unreached: Unreached) -> str:
    choices = unreached.choices
    while True:
        text = "; or with ".join(parameters.listed(property.parameters, choices))
        if len(text) <= LONGEST_LIST or len(choices) == 1:
            break
        choices = choices[: len(choices) // 2]
    more = unreached.count - len(choices)
    return f" with {text}" + (f"; or with {more:,} more" if more else "")


def decided_by_game(machine: Machine, property: Property, reached: Reached, holds: bool) -> Result:
    """The result that a game gives."""
    note = "A shortest game that" if reached.is_shortest else "A game that"
    note += " reaches it" if holds else " breaks it"
    if property.parameters:
        note += f", with {parameters.named(property.parameters, reached.values)}"
    count = parameters.count_choices(parameter.type for parameter in property.parameters)
    if holds and count > 1:
        note = f"Each of the {count:,} cases has a game. {note}"
    last = _moves_mentioned(machine, property, reached)
    played = play(machine, (*reached.played, *last))
    if last and not played.is_whole and _is_legal_entry(machine, reached, last):
        note += " (the card allows its last entry, though perhaps no turn can make it)"
    verdict: Literal["proved", "refuted"] = "proved" if holds else "refuted"
    game = (*reached.moves, *last)
    return Result(property.rule, verdict, BY_A_GAME, f"{note}:", (game,), played=played.moves)


def _is_legal_entry(machine: Machine, reached: Reached, last: list[Move]) -> bool:
    before = machine.after(machine.start, *reached.moves, *last[:-1])
    return last[-1].action == "enter" and not machine.refusal(before, last[-1])


def _moves_mentioned(machine: Machine, property: Property, reached: Reached) -> list[Move]:
    """A property about what a move does is shown with that move at the end of the game."""
    position, names = machine.after(machine.start, *reached.moves), property.parameters
    expr = property.measure or property.condition

    def is_false(part: Expr) -> bool:
        return not machine.function(part, names)(position, *reached.values)

    while isinstance(expr, Operation) and expr.operator == "and" and is_false(expr):
        expr = next(filter(is_false, expr.operands))
    nodes = [node for node in walk(expr) if isinstance(node, After)]
    nodes = nodes or [build.after(n, n, n.place) for n in walk(expr) if isinstance(n, Allowed)]
    moves: list[Move] = []
    node: Expr | None = next(iter(nodes), None)
    while isinstance(node, After) and node.move.action.level == property.level:
        moves.append(machine.move_of(node.move, names, position, *reached.values))
        position, node = machine.after(position, moves[-1]), node.value
    return moves
