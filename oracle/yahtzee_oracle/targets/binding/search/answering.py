"""The search from start to end."""

from __future__ import annotations

import json
import os
import random
import sys
import warnings
from dataclasses import asdict
from typing import Any

from yahtzee_oracle.programs.guards import confine
from yahtzee_oracle.programs.limits import Waiting
from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.targets.binding.search import leads, sorting
from yahtzee_oracle.targets.binding.search.arguments import mentions
from yahtzee_oracle.targets.binding.search.calling import PLAYS_ON
from yahtzee_oracle.targets.binding.search.card import find_card
from yahtzee_oracle.targets.binding.search.choosing import Choice, Chooser
from yahtzee_oracle.targets.binding.search.columns import CRASHED, UNUSABLE, cell, outcome_of
from yahtzee_oracle.targets.binding.search.given_call import columns_of_call
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.question import Answer, Question, RuleSet, SampleGame
from yahtzee_oracle.targets.binding.search.roller import find_roller, other_dice_count
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import RESET, Workbench

_CLEAR_LEAD = 0.5


def main() -> None:
    data = json.loads(sys.stdin.buffer.read())
    data["rule_sets"] = [
        RuleSet(**{**each, "games": [SampleGame(**game) for game in each["games"]]})
        for each in data["rule_sets"]
    ]
    question = Question(**data)
    with open(os.dup(1), "w", encoding="ascii") as answers:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        warnings.simplefilter("ignore")
        random.seed(0)
        sys.argv = question.files[:1]
        confine(question.folder)
        json.dump(asdict(search(question)), answers)
    # The program may have started threads, or registered something to run at the end.
    os._exit(0)


def search(question: Question) -> Answer:
    bench = Workbench(question)
    bench.descending = sorting.sorts_downwards(bench)
    trials = Trials(bench)
    answer = Answer()
    columns = columns_of_call(trials, answer) if question.call else trials.columns()
    chooser = Chooser(bench, columns)
    choices = [chooser.recognize(rules) for rules in question.rule_sets]
    choice = max(choices, key=lambda each: each.likeness)
    chooser.choose(choice)
    answer.rules = choice.rules.name
    answer.rivals = [each.rules.name for each in choices if _is_rival(each, choice)]
    order = _order(bench, chooser, choice, answer)
    for box, candidate in list(choice.boxes.items()):
        lines = order + _statements(bench, candidate)
        if trouble := _trouble(bench, candidate, lines, choice.rules.points[box]):
            choice.doubts[box] = f"{chooser.where(choice.boxes.pop(box))} {trouble}"
        else:
            answer.boxes[box] = [RESET] * bench.changes_globals(lines) + lines
    answer.doubts = choice.doubts
    if len(answer.boxes) == len(choice.rules.points):
        with bench.wary():
            find_card(trials, choice, order, answer)
    if answer.boxes:
        with bench.wary():
            answer.roller = find_roller(trials)
    answer.dice_count = 0 if answer.roller else other_dice_count(bench)
    leads.explain(trials, choice, answer)
    folder = bench.program.folder
    answer.modules = {
        name: path.relative_to(folder).as_posix() for path, name in bench.alias.items()
    }
    return answer


def _is_rival(other: Choice, choice: Choice) -> bool:
    """Whether it is about as like another rule set, under which it would fare otherwise."""
    same = [other.rules.points[c.box] for c in other.candidates]
    differs = any(choice.rules.points[box] not in same for box in choice.boxes)
    return other is not choice and differs and choice.likeness - other.likeness < _CLEAR_LEAD


def _order(bench: Workbench, chooser: Chooser, choice: Choice, answer: Answer) -> list[str]:
    chosen = [each.column for each in choice.boxes.values()]
    scorers = {unit for column in chosen if (unit := column.call.callee.unit)}
    run = {unit for column in chosen for unit in chooser.units_run(column)}
    place = sorting.sorting_place(bench, scorers, run)
    if not place or not chosen:
        return []
    answer.notes.append(f"The dice are sorted first, as the program sorts them at {place}.")
    return [f"dice = sorted(dice{', reverse=True' * bench.descending})"]


def _statements(bench: Workbench, candidate: Candidate) -> list[str]:
    lines = candidate.column.statements(bench)
    if candidate.gate:
        lines[-1] += f" if {candidate.gate.statements(bench)[-1]} else 0"
    return lines


def _trouble(bench: Workbench, candidate: Candidate, lines: list[str], due: list[int]) -> str:
    """Runs the very text that the check will run, on every roll, for what would make it unfair."""
    code = (*lines[:-1], f"result = {lines[-1]}")
    is_asking = any(mentions(line, "answer") for line in lines)
    for at, dice in enumerate(bench.question.rolls):
        bench.start(dice, in_order=False)
        error = bench.run(code)
        value: Any = outcome_of(bench, error) if error else cell(bench.scope["result"])
        if value == UNUSABLE or value is True:
            return f"cannot be followed for the dice {dice}: {error or 'it gives no number'}"
        if error and due[at] and (is_asking or isinstance(error, Waiting)) and is_deliberate(error):
            return f"asks the player something for the dice {dice}"
        if due[at] and not value and candidate.column.call.text.startswith(PLAYS_ON):
            written = bench.scope["result"]
            if written == bench.value([*lines[:-2], lines[-1]], dice):
                return f"asks the player something for the dice {dice}"
        if value == CRASHED and error and not bench.raised(error):
            return f"gives no points for the dice {dice} where it gives them for others"
    return ""
