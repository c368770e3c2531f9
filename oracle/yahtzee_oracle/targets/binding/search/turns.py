"""Plays a console game's first turn, which runs the code that a call of its scorer leaves out.

Where the game pays otherwise than the call, or no call was found, the turn itself is bound.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from typing import TypeVar

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.programs.playing import Site
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.choice import CLEAR_LEAD, MOST_ODD, is_most, likeness_to
from yahtzee_oracle.targets.binding.search.columns import CRASHED, cell, outcome_of
from yahtzee_oracle.targets.binding.search.console_menu import Menu
from yahtzee_oracle.targets.binding.search.filling import Filling
from yahtzee_oracle.targets.binding.search.hints import prior_of
from yahtzee_oracle.targets.binding.search.move import ALIKE, Move
from yahtzee_oracle.targets.binding.search.question import Answer, RuleSet
from yahtzee_oracle.targets.binding.search.routes import Driver
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.workbench import Workbench

PLAY = "program.play("
_T = TypeVar("_T")
_ERRORS_TRIED = 4
_MOST_STEPS = 20_000
"""For one turn in each box that is bound this way. A check plays thousands of each."""


def compare(bench: Workbench, answer: Answer, scorers: Iterable[Unit], twinned: set[str]) -> None:
    """`scorers` is all the code that was chosen for a box, or that may be the game's as well.

    The `twinned` boxes have a second function, as for a second player, whose turn is not played.
    """
    rule_sets = {each.name: each for each in bench.question.rule_sets}
    called = rule_sets[answer.rules]
    driver = Driver(bench, len(called.points) == len(answer.boxes))
    if len(found := driver.games()) > 1:
        answer.versions = sorted(bench.file_name(each[0].file) for each in found)
        answer.notes.append("No turn was played, since the folder has more than one game.")
    if len(found) != 1:
        return
    routes = found[0]
    # The boxes that only the turn reaches may show which game it is.
    names = [answer.rules, *answer.alike] if answer.boxes else rule_sets
    games = [_Game(bench, Menu(bench, driver, rule_sets[name], routes)) for name in names]
    best = max(games, key=lambda each: each.likeness)
    close = [each for each in games if best.likeness - each.likeness < CLEAR_LEAD]
    if not best.is_followed or not all(map(best.pays_as, close)):
        return
    game = close[0]
    if game.rules is not called:
        answer.boxes = _renamed(answer.boxes, called, game.rules)
        answer.rules, answer.doubts = game.rules.name, _renamed(answer.doubts, called, game.rules)
    is_old = bench.question.suggests(bench.file_name(routes[0].file), "old")
    if foreign := bench.versions.of_other_games(routes[0].file, scorers, is_old):
        game.dispute(answer, routes[0].file, foreign[0].file)
    else:
        game.overrule(answer, twinned)


def _renamed(boxes: dict[str, _T], old: RuleSet, new: RuleSet) -> dict[str, _T]:
    """Without those that earn otherwise in the new rule set."""
    names = {tuple(due): box for box, due in new.points.items()}
    tables = ((tuple(old.points[box]), each) for box, each in boxes.items())
    return {names[due]: each for due, each in tables if due in names}


@dataclass
class _Game:
    bench: Workbench
    menu: Menu

    def __post_init__(self) -> None:
        self.rules: RuleSet = self.menu.rules
        self.moves = self.menu.moves()
        self.filling = Filling(self.bench, self.menu, self.moves)
        self._errors_of_calls: dict[str, list[int]] = {}
        self.fits = {box: m.fit(m.place, self.rules.points[box]) for box, m in self.moves.items()}

    @property
    def likeness(self) -> float:
        return likeness_to(self.rules, self.fits) + prior_of(self.bench, self.rules)

    def pays_as(self, other: _Game) -> bool:
        """Whether each box that was found earns the same in the other rule set."""
        return all(self.rules.points[box] in other.rules.points.values() for box in self.moves)

    @property
    def is_followed(self) -> bool:
        """Enough boxes must earn what is due, or our dice or our reading may be at fault."""
        fits = list(self.fits.values())
        is_mostly_alike = is_most(sum(fit >= ALIKE for fit in fits), len(self.rules.points))
        return is_mostly_alike or fits.count(1) >= len(self.bench.question.faces)

    def dispute(self, answer: Answer, played: Path, called: Path) -> None:
        """The turn is of another version than the scorer, so neither has the last word."""
        mains = self.bench.versions.main_files({called}) | {played}
        files = sorted(map(self.bench.file_name, mains))
        for box in self._differences(answer.boxes):
            del answer.boxes[box]
            answer.doubts[box] = (
                f"{' and '.join(files)} score differently, and either may be the game"
            )
            answer.card, answer.versions = None, files

    def overrule(self, answer: Answer, twinned: set[str]) -> None:
        called = answer.boxes
        differences = self._differences(called)
        # Where the scorer is wrong too, the box is wrong either way.
        faulty = {box for box, lines in called.items() if self._call_errors(box, lines)}
        filling = self.filling
        mispaid = filling.paid_after_a_refusal() | filling.uncounted() | filling.misplaced()
        unsure = filling.unreachable(called) | mispaid
        doubts = differences | {box: why for box, why in unsure.items() if box not in faulty}
        if 2 * len(differences) > len(called):
            example = next(iter(differences.values()))
            doubt = f"the game may use other code or other dice, since {example}"
            # If the turn is right in most boxes, it is getting our dice.
            is_right = is_most(list(self.fits.values()).count(1), len(self.rules.points))
            doubts = dict.fromkeys(called, doubt)
            wanted = [box for box in self.moves if is_right and box not in mispaid]
        else:
            missing = (box for box in self.moves if box in differences or box not in called)
            wanted = [box for box in missing if box not in mispaid]
        lasting = {box: why for box, why in answer.doubts.items() if box in twinned}
        played = self._bound([box for box in wanted if box not in lasting])
        found = {box: lines for box, lines in called.items() if box not in doubts} | played
        if same := [box for box in called if box in self.moves and box not in doubts]:
            answer.notes.append(
                f"In {len(same)} of these boxes, the game's own first turn was played too, with "
                "sample dice. That changed no verdict on them."
            )
        if found == called:
            return
        if not called:
            answer.rivals, answer.doubts = [], lasting
        answer.boxes = {box: found[box] for box in self.rules.points if box in found}
        doubts = answer.doubts | doubts
        answer.doubts = {box: doubt for box, doubt in doubts.items() if box not in found}
        answer.notes += [
            f"The box {box} is checked by playing a turn, since {difference}."
            for box, difference in differences.items()
            if box in played
        ]
        if answer.card:
            answer.card, answer.no_card = None, "the game does not pay what its scorer does"

    def _differences(self, called: dict[str, list[str]]) -> dict[str, str]:
        found = ((box, self._difference(box, called[box])) for box in called if box in self.moves)
        return {box: difference for box, difference in found if difference}

    def _difference(self, box: str, lines: list[str]) -> str:
        """Says how, if one of the call and the turn is right and the other is not."""
        rolls, move, due = self.bench.question.rolls, self.moves[box], self.rules.points[box]
        wrong = self._call_errors(box, lines)
        telling = wrong or self._scan_for_errors(box)
        self.menu.try_rolls(move, telling[:: 1 + len(telling) // _ERRORS_TRIED])
        played = move.column(move.place)
        if not wrong:
            odd = self._errors_shown(box)
        else:
            odd = [] if move.errors(due) else [at for at in wrong if at in played]
        if not odd:
            return ""
        at = odd[0]
        does = "asks again" if _is_stuck(move, at) else _gives(played[at])
        return (
            f"for the dice {rolls[at]} the game {does} when {move.description}, "
            f"while `{lines[-1]}` {_gives(self._points(lines, rolls[at]))}"
        )

    def _call_errors(self, box: str, lines: list[str]) -> list[int]:
        if box not in self._errors_of_calls:
            rolls, due = enumerate(self.bench.question.rolls), self.rules.points[box]
            wrong = [at for at, dice in rolls if self._points(lines, dice) != due[at]]
            self._errors_of_calls[box] = wrong
        return self._errors_of_calls[box]

    def _scan_for_errors(self, box: str) -> list[int]:
        """Plays every roll, and reads only the box's own place, which is quick."""
        due, texts = self.rules.points[box], self._expressions(self.moves[box])[-1:]
        rolls = enumerate(self.bench.question.rolls if texts else [])
        rolls_in_time = takewhile(lambda _: self.menu.driver.has_time_to_spare, rolls)
        return [at for at, dice in rolls_in_time if self._points(texts, dice) != due[at]]

    def _errors_shown(self, box: str) -> list[int]:
        """Without those that may come of our answer to a question, unless it is a refusal."""
        move = self.moves[box]
        errors = [(at, move.outcomes[at]) for at in move.errors(self.rules.points[box])]
        sure = [at for at, _ in errors if self._is_sure(box, at)]
        return sure + [at for at, each in errors if each and self._is_refusal(each.follow_up)]

    def _is_sure(self, box: str, roll: int) -> bool:
        """Whether the turn's points are free of a bonus, and of a question for these dice alone."""
        move, due = self.moves[box], self.rules.points[box]
        if not (outcome := move.outcomes[roll]) or _is_stuck(move, roll):
            return False
        if self._has_bonus(box, roll) or (not due[roll] and self._trusts_the_player(move)):
            return False
        asked = {each.follow_up for at, each in move.outcomes.items() if each and due[at]}
        return not outcome.follow_up or len(asked) == 1 or self._is_refusal(outcome.follow_up)

    def _trusts_the_player(self, move: Move) -> bool:
        """Whether any dice get a question such as "Is it a full house?", which aces do not get."""
        first = next(iter(self.moves.values()))
        is_always_asked = all(each.follow_up for each in move.outcomes.values() if each)
        pays_always = all(move.column(move.place).values())
        return is_always_asked and pays_always and not move.follow_ups <= first.follow_ups

    def _has_bonus(self, box: str, roll: int) -> bool:
        """A running total may get as much on top for these dice, whichever box is chosen."""
        place = self.moves[box].place
        sharing = [each for each, move in self.moves.items() if move.place == place and each != box]
        if len(sharing) < MOST_ODD or not place:
            return False
        extras = set()
        for each in (box, *sharing[:MOST_ODD]):
            self.menu.try_rolls(self.moves[each], [roll])
            points = self.moves[each].column(place).get(roll)
            extras.add(points - self.rules.points[each][roll] if type(points) is int else 0)
        return len(extras) == 1 and extras.pop() > 0

    def _is_refusal(self, question: Site | None) -> bool:
        """Whether it also follows dice which earn nothing, or an answer that means nothing."""
        dice = self.bench.question.rolls[0]
        unpaid = (
            outcome
            for box, move in self.moves.items()
            for at, outcome in move.outcomes.items()
            if not self.rules.points[box][at]
        )
        nonsense = (self.menu.driver.choose(m.route, "99", dice) for m in self.moves.values())
        outcomes = filter(None, chain(unpaid, nonsense))
        return bool(question) and any(each.follow_up == question for each in outcomes)

    def _bound(self, boxes: list[str]) -> dict[str, list[str]]:
        """Those that can be bound, unless a check of them would take minutes."""
        found = {box: [text] for box in boxes if (text := self._expression(box))}
        start = meter.used
        for lines in found.values():
            self._points(lines, self.bench.question.rolls[0])
        return found if meter.used - start <= _MOST_STEPS else {}

    def _expression(self, box: str) -> str:
        """The turn as Python, if that gives what is due, or else what we saw the game write."""
        move, due, rolls = self.moves[box], self.rules.points[box], self.bench.question.rolls
        is_named = move.label or self.filling.box_at(move) == box
        for text in self._expressions(move):
            if self.menu.driver.exhausted:
                break
            points = [self._points([text], dice) for dice in rolls]
            errors = [at for at, each in enumerate(points) if each != due[at]]
            self.menu.try_rolls(move, errors)
            seen = move.column(move.place)
            if seen.keys() >= set(errors) and all(points[at] == seen[at] for at in seen):
                is_sure = is_named and all(self._is_sure(box, at) for at in errors)
                return text if is_sure or not errors else ""
        return ""

    def _expressions(self, move: Move) -> list[str]:
        """The plainest first. The others allow for a key that only paying dice add."""
        file = move.route.file.relative_to(self.bench.program.folder).as_posix()
        typed = [*map(repr, move.route.answers), repr(move.choice)]
        if any(each and each.follow_up for each in move.outcomes.values()):
            typed.append(f"then={self.menu.driver.guesses.yes!r}")
        place, play = move.place or (), f"{PLAY}{file!r}, dice, {', '.join(typed)})"
        last_key = max((at for at, k in enumerate(place) if type(k) in (str, int)), default=0)
        texts = (places.text_of(self.bench, place, play, at) for at in (0, last_key) if place)
        always_crashes = set(move.column(None).values()) == {CRASHED}
        return [play] if always_crashes else list(filter(None, texts))

    def _points(self, lines: Sequence[str], dice: Sequence[int]) -> object:
        self.bench.start(dice, in_order=False)
        error = self.bench.run((*lines[:-1], f"result = {lines[-1]}"))
        return outcome_of(self.bench, error) if error else cell(self.bench.scope["result"])


def _is_stuck(move: Move, roll: int) -> bool:
    """Whether it wrote no points, and still waits for an answer that we do not know."""
    outcome = move.outcomes[roll]
    return bool(outcome and outcome.is_stuck) and not move.column(move.place)[roll]


def _gives(points: object) -> str:
    return "crashes" if points == CRASHED else f"gives {points}"
