"""Reaches a goal for every value of its parameters, or names the values that no game reaches."""

from dataclasses import dataclass
from itertools import islice

from yahtzee_oracle.language.types import Value
from yahtzee_oracle.proving.budget import WORK_OF_A_MOVE, Budget
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Proof
from yahtzee_oracle.proving.parameters import count_choices, each_choice
from yahtzee_oracle.proving.search import Search

Choice = tuple[Value, ...]

# A game that is found for one value is tried on the others, if there are no more than these.
MOST_TRIED_AT_ONCE = 200_000
MOST_LISTED = 10_000
MOST_ASKED_ALONE = 50  # values that get a query each, when the query for all of them fails
OUT_OF_BUDGET = Unknown(("to find a game for each value",))


@dataclass(frozen=True)
class Unreached:
    """The values for which no game reaches a goal."""

    choices: tuple[Choice, ...]  # the lowest, if there are very many
    count: int
    is_all: bool  # False if some other values were not decided
    proof: Proof


def reach_for_every_value(
    search: Search, goal: Goal, budget: Budget
) -> Reached | Unreached | Unknown:
    """If every value has a game, one of those games."""
    types, machine = [parameter.type for parameter in goal.parameters], search.machine
    count, reached = count_choices(types), set[Choice]()
    waiting = list(each_choice(types)) if 1 < count <= MOST_TRIED_AT_ONCE else []
    holds = machine.function(goal.condition, goal.parameters)
    refinement, share = search.refinement(goal), budget.share(0.8)

    outcome = first = refinement.answer(share, shortest=True)
    while isinstance(outcome, Reached) and outcome.values not in reached:
        end = machine.after(machine.start, *outcome.played)
        newly_reached = list(
            dict.fromkeys([outcome.values, *(c for c in waiting if holds(end, *c))])
        )
        share.spend(len(waiting) * WORK_OF_A_MOVE)
        reached.update(newly_reached)
        if len(reached) == count:
            assert isinstance(first, Reached)
            return first
        waiting = [choice for choice in waiting if choice not in reached]
        refinement.exclude(newly_reached)
        outcome = refinement.answer(share, shortest=False)

    left = (choice for choice in each_choice(types) if choice not in reached)
    if isinstance(outcome, Proof):
        return Unreached(tuple(islice(left, MOST_LISTED)), count - len(reached), True, outcome)
    undecided = list(islice(left, MOST_ASKED_ALONE))
    return _one_by_one(search, goal, undecided, len(undecided) == count - len(reached), budget)


def _one_by_one(
    search: Search, goal: Goal, choices: list[Choice], is_all: bool, budget: Budget
) -> Reached | Unreached | Unknown:
    """Induction may settle a value that the formula of all games could not."""
    proofs: dict[Choice, Proof] = {}
    other: Reached | Unknown = OUT_OF_BUDGET
    for done, choice in enumerate(choices):
        if done and budget.is_spent:
            other, is_all = OUT_OF_BUDGET, False
            break
        outcome = search.decide(goal.with_values(choice), budget.share(1 / (len(choices) - done)))
        if isinstance(outcome, Proof):
            proofs[choice] = outcome
        elif isinstance(outcome, Unknown):
            other, is_all = outcome, False
        elif is_all:
            other = Reached(outcome.moves, choice, outcome.is_shortest, outcome.played)
    if not proofs:
        return other
    obligations = tuple(each for proof in proofs.values() for each in proof.obligations)
    method = next(iter(proofs.values())).method
    return Unreached(tuple(proofs), len(proofs), is_all, Proof(method, obligations))
