"""The search from start to end."""

from __future__ import annotations

import json
import os
import random
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from yahtzee_oracle.programs.guards import confine
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import leads, sorting, turns
from yahtzee_oracle.targets.binding.search.arguments import BARE, UNSTARTED, mentions
from yahtzee_oracle.targets.binding.search.card import find_card
from yahtzee_oracle.targets.binding.search.choice import CLEAR_LEAD, MOST_ODD, Choice
from yahtzee_oracle.targets.binding.search.choosing import Chooser
from yahtzee_oracle.targets.binding.search.columns import (
    CRASHED,
    RESULT,
    UNUSABLE,
    Call,
    Column,
    cell,
    outcome_of,
    uses_undefined_name,
)
from yahtzee_oracle.targets.binding.search.draws import other_dice_count
from yahtzee_oracle.targets.binding.search.given_call import columns_of_call
from yahtzee_oracle.targets.binding.search.inline import inline_scorers
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.preparations import PLAYS_ON
from yahtzee_oracle.targets.binding.search.question import Answer, Question, RuleSet, SampleGame
from yahtzee_oracle.targets.binding.search.roller import find_roller
from yahtzee_oracle.targets.binding.search.substitutes import twinned_boxes
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import RESET, Workbench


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
    untouched = bench.loaded_again()
    bench.descending = sorting.sorts_downwards(bench)
    trials = Trials(bench)
    answer = Answer()
    if question.call:
        choice, order = _bind_boxes(bench, columns_of_call(trials, answer), answer)
    else:
        choice, order = _bind_boxes(bench, trials.columns(trials.callees.all()), answer)
    found = [*choice.boxes.values(), *choice.rivals]
    if len(answer.boxes) == len(choice.rules.points):
        with bench.wary():
            find_card(trials, choice, order, answer)
    elif not question.call:
        bench.extend_budget()
        inline = Answer()
        scorers = {each.column.call.callee.unit for each in choice.boxes.values()}
        excerpts = inline_scorers(bench, has_scorer=bool(scorers & bench.source.live))
        among_lines, _ = _bind_boxes(bench, trials.columns(excerpts), inline)
        found += among_lines.boxes.values()
        inline.boxes = {box: v for box, v in inline.boxes.items() if box not in choice.conflicts}
        answer = _joined(bench, answer, inline)
    if trials.is_cut_short and 2 * len(answer.boxes) <= len(choice.rules.points):
        doubt = "code was found, but it may only help other code that there was no time to try"
        answer.doubts |= dict.fromkeys(answer.boxes, doubt)
        answer.boxes = {}
    if not question.call:
        answer.alike = _alike(question, answer)
        with bench.wary():
            units = filter(None, (each.column.call.callee.unit for each in found))
            turns.compare(bench, answer, units, twinned_boxes(bench, choice))
    if answer.boxes:
        answer.alike = _alike(question, answer)
        with bench.wary():
            find_roller(trials, answer)
    answer.dice_count = 0 if answer.roller else other_dice_count(bench)
    if not question.call:
        _doubt_a_lone_none(bench, answer)
    if untouched:
        _doubt_the_unrepeatable(bench, untouched, answer)
    leads.explain(trials, choice, answer)
    folder = bench.program.folder
    answer.modules = {
        name: path.relative_to(folder).as_posix() for path, name in bench.alias.items()
    }
    return answer


def _bind_boxes(
    bench: Workbench, columns: list[Column], answer: Answer
) -> tuple[Choice, list[str]]:
    """Fills in the rule set and the boxes. Gives also the statements that put the dice in order."""
    chooser = Chooser(bench, columns)
    choices = chooser.recognize_each()
    choice = max(choices, key=lambda each: each.likeness)
    chooser.choose(choice)
    answer.rules = choice.rules.name
    answer.rivals = [each.rules.name for each in choices if _is_rival(each, choice)]
    order = _order(bench, chooser, choice, answer)
    for box, candidate in list(choice.boxes.items()):
        lines = order + _statements(bench, candidate)
        due = choice.rules.points[box]
        if trouble := _trouble(bench, candidate, lines, due) or _unknown_order(
            bench, candidate, lines, due
        ):
            choice.doubts[box] = f"{chooser.where(choice.boxes.pop(box))} {trouble}"
        else:
            answer.boxes[box] = [RESET] * bench.changes_globals(lines) + lines
    answer.doubts = choice.doubts
    return choice, order


def _joined(bench: Workbench, called: Answer, inline: Answer) -> Answer:
    """Excerpts fill the gaps that functions leave, if the two never disagree."""

    def points(lines: list[str]) -> list[object]:
        rolls = bench.question.rolls[: bench.question.samples]
        return [cell(bench.value(lines, dice)) for dice in rolls]

    shared = called.boxes.keys() & inline.boxes.keys()
    if any(points(called.boxes[box]) != points(inline.boxes[box]) for box in shared):
        return called
    if called.rules != inline.rules and len(inline.boxes) <= len(called.boxes):
        return called
    leader = inline if len(inline.boxes) > len(called.boxes) else called
    rules = bench.question.rule_set(leader.rules)
    found = {**inline.boxes, **called.boxes}
    boxes = {box: found[box] for box in rules.points if box in found}
    doubts = {**inline.doubts, **called.doubts}
    return replace(
        leader,
        boxes=boxes,
        doubts={box: doubts[box] for box in rules.points if box in doubts and box not in boxes},
        notes=list(dict.fromkeys(called.notes + inline.notes)),
    )


def _doubt_the_unrepeatable(bench: Workbench, untouched: Workbench, answer: Answer) -> None:
    """Drops a box whose points depend on luck, or on what our other trials have left behind."""
    untouched.descending = bench.descending
    rolls = bench.question.rolls[: bench.question.samples]
    for box, lines in list(answer.boxes.items()):
        if any(cell(bench.value(lines, d)) != cell(untouched.value(lines, d)) for d in rolls):
            del answer.boxes[box]
            answer.doubts[box] = f"`{lines[-1]}` does not always give the same dice the same points"
            answer.card = None


def _doubt_a_lone_none(bench: Workbench, answer: Answer) -> None:
    """`None` is read as 0 points. Among boxes that give 0, it is more likely a missing `return`."""
    question = bench.question
    due = question.rule_set(answer.rules).points
    rolls = question.rolls[: question.samples]
    # Only what a call returns. On a card, `None` may be the mark of an empty box.
    results = {
        box: [bench.value(lines, dice) for dice in rolls]
        for box, lines in answer.boxes.items()
        if lines[-1].endswith(")") and ".get(" not in lines[-1] and turns.PLAY not in lines[-1]
    }
    zeros = {box for box, some in results.items() if any(type(v) is int and not v for v in some)}
    nones = {box for box, some in results.items() if any(v is None for v in some)}
    for box in sorted(nones) if len(nones) <= MOST_ODD < len(zeros - nones) else []:
        values = results[box]
        if list(map(cell, values)) == due[box][: len(rolls)]:  # Else it is wrong either way.
            dice = next(dice for dice, value in zip(rolls, values) if value is None)
            call, answer.card = answer.boxes.pop(box)[-1], None
            answer.doubts[box] = (
                f"`{call}` gives `None` for the dice {dice}, where other boxes give 0. "
                "A `return` may be missing"
            )


def _is_rival(other: Choice, choice: Choice) -> bool:
    """Whether it is about as like another rule set, under which it would fare otherwise."""
    same = [other.rules.points[c.box] for c in other.candidates]
    differs = any(choice.rules.points[box] not in same for box in choice.boxes)
    is_close = choice.likeness - other.likeness < CLEAR_LEAD
    # Such as Yatzy's points on a card without its pairs.
    is_closer_in_points = other.exact_boxes - choice.exact_boxes > MOST_ODD
    # A library may have the scorers of both games.
    right_here = {each.box for each in choice.candidates if each.fit == 1}
    right_there = {each.column for each in other.candidates if each.fit == 1}
    has_a_box_for_each_game = any(
        each.box in right_here and each.fit < 1 and each.column in right_there
        for each in choice.candidates
    )
    is_whole = has_a_box_for_each_game and other.exact_boxes == len(other.rules.points)
    return other is not choice and differs and (is_close or is_closer_in_points or is_whole)


def _alike(question: Question, answer: Answer) -> list[str]:
    points = {rules.name: rules.points for rules in question.rule_sets}
    bound = [points[answer.rules][box] for box in answer.boxes]
    return [
        name
        for name, table in points.items()
        if name != answer.rules and all(each in table.values() for each in bound)
    ]


def _order(bench: Workbench, chooser: Chooser, choice: Choice, answer: Answer) -> list[str]:
    chosen = [each.column for each in choice.boxes.values()]
    scorers = {unit for column in chosen if (unit := column.call.callee.unit)}
    run = {unit for column in chosen for unit in chooser.units_run(column)}
    lines = {line for column in chosen for line in column.call.callee.lines}
    place = sorting.sorting_place(bench, scorers, run, lines)
    if not place and not bench.descending:  # It may sort them downwards after the throw.
        bench.descending = True
        bench.descending = bool(place := sorting.sorting_place(bench, scorers, run, lines))
    if not place or not chosen:
        return []
    answer.notes.append(f"The dice are sorted first, as the program sorts them at {place}.")
    return [f"dice = sorted(dice{', reverse=True' * bench.descending})"]


def _statements(bench: Workbench, candidate: Candidate) -> list[str]:
    lines = candidate.column.statements(bench)
    if not candidate.gate:
        return lines
    *before, test = candidate.gate.statements(bench)
    if candidate.column.place[0] == RESULT[0] and before in ([], lines[:-1]):
        return [*lines[:-1], f"{lines[-1]} if {test} else 0"]
    if candidate.column.place[0] != RESULT[0]:
        lines[-2] = f"allowed and {lines[-2]}"
    return [*before, f"allowed = {test}", *lines[:-1], f"{lines[-1]} if allowed else 0"]


def _trouble(bench: Workbench, candidate: Candidate, lines: list[str], due: list[int]) -> str:
    """Runs the very text that the check will run, on every roll, for what would make it unfair."""
    code = (*lines[:-1], f"result = {lines[-1]}")
    is_typing = any(mentions(line, "answer") for line in lines)
    is_unstarted = any(UNSTARTED in line or BARE in line for line in lines)
    questions: list[tuple[list[int], object]] = []
    refusals: Counter[object] = Counter()
    for dice, points in zip(bench.question.rolls, due):
        bench.start(dice, in_order=False)
        error = bench.run(code)
        value: Any = outcome_of(bench, error) if error else cell(bench.scope["result"])
        if value == UNUSABLE or value is True:
            return f"cannot be followed for the dice {dice}: {error or 'it gives no number'}"
        is_incomplete = is_unstarted and isinstance(error, AttributeError)
        if value == CRASHED and (is_incomplete or candidate.column.call.is_excerpt):
            return f"fails for the dice {dice}, perhaps for want of code that was left out"
        if uses_undefined_name(bench, error):
            continue
        if value == CRASHED and error and (name := _guess_in(candidate.column.call, error)):
            return f"fails for the dice {dice}, perhaps because `{name}` had to be guessed"
        if value == CRASHED and error and not bench.raised(error):
            return f"gives no points for the dice {dice} where it gives them for others"
        is_on_card = error and points and candidate.column.place[0] != RESULT[0]
        if supply.unanswered and is_on_card and cell(bench.then(lines[-1:])) == points:
            return f"asks the player something for the dice {dice}, after it has scored them"
        ending = supply.unanswered or (is_typing and error and type(error))
        if not value and not points:
            refusals[ending] += 1
        elif not value and ending and (error or not _has_written(bench, lines, dice)):
            questions.append((dice, ending))
    # A question is a refusal only if it is the one that dice get which do not qualify.
    for dice, ending in questions:
        if 2 * refusals[ending] <= sum(refusals.values()):
            return f"asks the player something for the dice {dice}"
    return ""


def _guess_in(call: Call, error: BaseException) -> str:
    """A parameter whose value we guessed, if a line that led to the error uses it."""
    lines = " ".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__))
    given = zip(call.callee.parameters or [], call.arguments)
    guesses = (each.name for each, pick in given if pick.guessed and not pick.has_dice)
    return next((name for name in guesses if mentions(lines, name)), "")


def _unknown_order(bench: Workbench, candidate: Candidate, lines: list[str], due: list[int]) -> str:
    """A program that lists its own rolls, or sorts some, may never score the other orders."""

    def is_right(arrange: Callable[[list[int]], list[int]]) -> bool:
        for dice, points in zip(bench.question.rolls, due):
            bench.start(arrange(dice), in_order=False)
            if cell(bench.then(lines)) != points:
                return False
        return True

    scorer = candidate.column.call.callee.unit
    if bench.question.call or not scorer:
        return ""
    if neighbour := sorting.sorting_neighbour(bench):
        reason, ways = f"{neighbour} may sort them first", [False, True]
    elif sorting.has_unseen_dice(bench, scorer) or sorting.may_sort_in_time(bench, scorer):
        reason, ways = "the program may never give it others", [bench.descending]
    else:
        return ""
    if is_right(list) or not any(is_right(partial(sorted, reverse=way)) for way in ways):
        return ""
    return f"is right only for sorted dice, and {reason}"


def _has_written(bench: Workbench, lines: list[str], dice: list[int]) -> bool:
    """Whether a call that plays on has changed the box before it waited."""
    written = bench.scope["result"]
    plays_on = any(line.startswith(PLAYS_ON) for line in lines)
    return not plays_on or bool(written != bench.value([*lines[:-2], lines[-1]], dice))
