"""Runs a rule set's worked examples in the oracle."""

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.tree import Example, Guard, Rule
from yahtzee_oracle.proving.results import Result


def moves_in(machine: Machine, example: Example) -> tuple[Move, ...]:
    moves: list[Move] = []
    for move in example.moves:
        moves.append(machine.move_of(move, (), machine.after(machine.start, *moves)))
    return tuple(moves)


def holds(machine: Machine, example: Example) -> bool:
    position, refusals = machine.start, []
    for move in moves_in(machine, example):
        refusals.append(machine.refusal(position, move))
        position = machine.after(position, move)
    if isinstance(example.outcome, Guard):
        return not any(refusals[:-1]) and refusals[-1] is example.outcome
    return not any(refusals) and bool(machine.function(example.outcome)(position))


def examples_in_force(machine: Machine) -> list[Example]:
    """A file answers for its own examples, and keeps those that it inherits if they still hold."""
    return [e for e in machine.spec.examples if not e.inherited or holds(machine, e)]


def failed_examples(machine: Machine) -> list[Result]:
    return [
        Result(
            Rule(f"example at {example.place}", example.place.text, (), example.place),
            "refuted",
            "by playing it",
            "The rules play it like this:",
            (moves_in(machine, example),),
        )
        for example in examples_in_force(machine)
        if not holds(machine, example)
    ]
