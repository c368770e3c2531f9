"""What each answer in a console game's menu earns, and which box it is meant for."""

from __future__ import annotations

import re
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from yahtzee_oracle.programs.limits import Stopped
from yahtzee_oracle.programs.playing import Site, Typed
from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, is_most
from yahtzee_oracle.targets.binding.search.columns import CRASHED, cell
from yahtzee_oracle.targets.binding.search.guesses import NAME
from yahtzee_oracle.targets.binding.search.places import Place, name_of
from yahtzee_oracle.targets.binding.search.question import RuleSet
from yahtzee_oracle.targets.binding.search.routes import Driver, Outcome, Route
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_ROWS = (
    re.compile(rf"(?<!\w)(\w{{1,2}})[^\w\n]+{NAME}"),
    re.compile(rf"(?<!\w)(\w{{1,3}})[^\w\n]*[^\w\s][^\w\n]*{NAME}"),
    re.compile(rf"(?<!\w)(?={NAME}[^\w\n]+(\w{{1,3}})(?!\w))"),
)
"""Ways to print a menu's row, such as `9 Full house`, `[fh] Full house` and `Full house (9)`."""
NONSENSE = ("99", "?!")
ALIKE = 0.6
"""The fit from which points are taken to be meant for a box."""
_MOST_SHARING = 2
"""A place that more boxes write in is a sum or a passing variable. Two may be a slip."""


@dataclass(eq=False)
class Move:
    route: Route
    choice: Typed
    outcomes: dict[int, Outcome | None] = field(default_factory=dict)
    """By the roll's place among the question's rolls."""
    label: str | None = None
    """The box that the menu offers it for."""
    is_listed: bool = False
    """Whether a row of the menu gives it as that box's key. Else only its name says so."""
    place: Place | None = None
    """Where its points are written."""
    is_broken: bool = False
    """Whether it always crashes, and not where a nonsense answer crashes."""

    @property
    def description(self) -> str:
        return f"{self.choice!r} is typed" if isinstance(self.choice, str) else "it is chosen"

    @property
    def is_offered(self) -> bool:
        """A name that we typed in vain is not. One that the game prints may just never pay."""
        is_shown = isinstance(self.choice, str) and self.choice in self.route.shown
        is_written = any(each and self.place in each.changed for each in self.outcomes.values())
        return is_written or is_shown or self.is_broken

    @property
    def places(self) -> list[Place]:
        """Those where it writes a number."""
        changes = (each.changed.items() for each in self.outcomes.values() if each)
        return list({at: None for some in changes for at, value in some if _points(value)})

    @property
    def follow_ups(self) -> set[Site]:
        return {each.follow_up for each in self.outcomes.values() if each and each.follow_up}

    def column(self, place: Place | None) -> dict[int, Any]:
        """The points, or `CRASHED`, for each roll whose turn could be followed."""
        return {
            at: CRASHED if _is_crash(each.error) else _points(each.changed.get(place or ()))
            for at, each in self.outcomes.items()
            if each and not isinstance(each.error, (Stopped, OSError))
        }

    def errors(self, due: Sequence[int]) -> list[int]:
        """The rolls for which it does not earn what is due."""
        return [at for at, value in self.column(self.place).items() if value != due[at]]

    def fit(self, place: Place | None, due: Sequence[int]) -> float:
        """From 0 to 1: how well it agrees where either pays. Another amount counts half."""
        pairs = [(v, due[at]) for at, v in self.column(place).items() if v != CRASHED]
        both = sum(1 + (value == points) for value, points in pairs if value and points)
        return both / max(1, sum(bool(value) + bool(points) for value, points in pairs))


class Menu:
    def __init__(
        self, bench: Workbench, driver: Driver, rules: RuleSet, routes: list[Route]
    ) -> None:
        self._bench, self.driver, self.rules, self._routes = bench, driver, rules, routes

    def try_rolls(self, move: Move, rolls: Sequence[int]) -> None:
        for at in rolls:
            if at not in move.outcomes and not self.driver.exhausted:
                dice = self._bench.question.rolls[at]
                move.outcomes[at] = self.driver.choose(move.route, move.choice, dice)

    def moves(self) -> dict[str, Move]:
        """A move for each box that has one."""
        moves = self._best_of(
            [m for r in self._routes for m in self._numbers_read(r) + self._fixed_answers(r)]
        )
        return {box: moves[box] for box in self.rules.points if box in moves}

    def _fixed_answers(self, route: Route) -> list[Move]:
        """Moves that type the same for all dice."""
        moves = [Move(route, choice) for choice in self.driver.choices(route)]
        dice = self._bench.question.rolls[0]
        for move in moves:
            self.try_rolls(move, range(self._bench.question.probes))
        likeness = {move: self._likeness(move) for move in moves}
        self._label(moves, likeness)
        usual = {_crash_site(self.driver.choose(route, each, dice)) for each in NONSENSE}
        for move in moves:
            sites = set(map(_crash_site, move.outcomes.values()))
            move.is_broken = bool(sites) and not sites & {None, *usual}
            if move.is_broken and not move.label:
                move.label = self._box_in(str(move.choice), 0)
        return [move for move in moves if move.label or max(likeness[move].values()) >= ALIKE]

    def _numbers_read(self, route: Route) -> list[Move]:
        """Moves that read their number from the menu, if its rows move with the dice."""
        question = self._bench.question
        rows = self.driver.guesses.moving_rows(self._menus_shown(route)).items()
        moves = [Move(route, row, label=box) for row, name in rows if (box := self._box_in(name))]
        for move in moves:
            self.try_rolls(move, range(question.samples))
        # Points that are shown beside the boxes' names change with the dice too.
        fitting = sum(self._likeness(move)[move.label or ""] >= ALIKE for move in moves)
        return moves if is_most(fitting, len(moves)) else []

    def _menus_shown(self, route: Route) -> list[str]:
        question = self._bench.question
        menus = (self.driver.menu_shown(route, dice) for dice in question.rolls[: question.samples])
        return list(filter(None, menus))

    def _best_of(self, moves: list[Move]) -> dict[str, Move]:
        """The best move for each box. One that fills other boxes for other dice needs a label."""
        found: dict[str, list[Move]] = defaultdict(list)
        read = {move.label for move in moves if not isinstance(move.choice, str)}
        for move in moves:
            self.try_rolls(move, range(self._bench.question.samples))
            alike = self._likeness(move)
            box = move.label or max(alike, key=alike.__getitem__)
            is_read = box in read and isinstance(move.choice, str)
            if (move.label or alike[box] >= ALIKE) and not is_read:
                found[box].append(move)
        self._find_places(found)
        best = {box: self._best(box, some) for box, some in found.items()}
        on_card = {move.place for move in best.values()}
        return {
            box: move
            for box, move in best.items()
            if move.is_offered
            if move.label or len(on_card.intersection(move.places)) <= 1
        }

    def _best(self, box: str, moves: list[Move]) -> Move:
        """What the menu says to type comes first, though 0 may reach the last box as well."""
        due = self.rules.points[box]

        def rank(move: Move) -> tuple[bool, bool, float, bool]:
            pays_by_label = bool(move.label) and move.place in move.places
            return pays_by_label, move.is_listed, move.fit(move.place, due), move.is_offered

        return max(moves, key=rank)

    def _likeness(self, move: Move) -> dict[str, float]:
        # The choice itself is kept somewhere, and is the same for all dice.
        varying = [at for at in move.places if len(set(move.column(at).values())) > 1]
        return {
            box: max((move.fit(at, due) for at in varying), default=0)
            for box, due in self.rules.points.items()
        }

    def _label(self, moves: list[Move], likeness: dict[Move, dict[str, float]]) -> None:
        """Reads the menu in the way that best fits what the moves earn, if that fits most."""

        def fitting(labels: dict[Typed, str]) -> int:
            return len(
                {
                    box
                    for each in moves
                    if (box := labels.get(each.choice))
                    and likeness[each][box] >= max(ALIKE, *likeness[each].values())
                }
            )

        names = {e.choice: box for e in moves if (box := self._box_in(str(e.choice), 0))}
        shown = "\n".join([moves[0].route.shown, *self._menus_shown(moves[0].route)])
        readings = [self._rows(shown, row) for row in _ROWS]
        # Numbers alone come first, since `Sm. Straight` looks like a key and a name.
        numbered = [{k: box for k, box in each.items() if str(k).isdigit()} for each in readings]
        rows = max(numbered + readings, key=fitting)
        written = self._boxes_written(moves)

        def fits_most(labels: dict[Typed, str]) -> bool:
            """Half will do if that is a row's worth: a game may leave the lower row untested."""
            count = fitting(labels)
            offered = len({labels[each.choice] for each in moves if each.choice in labels})
            is_half = count >= len(self._bench.question.faces) and 2 * count > offered
            return count > MOST_ODD and (is_most(count, offered) or is_half)

        for labels in filter(fits_most, (names, rows)):
            for move in (each for each in moves if each.choice in labels):
                move.label, move.is_listed = labels[move.choice], labels is rows
        if not any(move.label for move in moves) and fits_most(written):
            for move in moves:
                move.label = written.get(move.choice)
        # What is typed and the row that is filled may agree on a box that no other move earns.
        for move in (each for each in moves if not each.label):
            box = names.get(move.choice)
            if box and box == written.get(move.choice):
                earners = [each for each in moves if likeness[each][box] == 1]
                move.label = box if move in earners or not earners else None
        # We misread a name if it earns just what a box with no label does, and its own box is paid.
        unlabelled = self.rules.points.keys() - {move.label for move in moves}
        for move in moves:
            if (
                move.label
                and likeness[move][move.label] < ALIKE
                and any(likeness[move][box] == 1 for box in unlabelled)
                and any(likeness[other][move.label] == 1 for other in moves)
            ):
                move.label, move.is_listed = None, False

    def _boxes_written(self, moves: list[Move]) -> dict[Typed, str]:
        """For each choice that writes in just one box's row of a card, that box."""
        changes = {
            move: {pair for each in move.outcomes.values() if each for pair in each.changed.items()}
            for move in moves
        }
        writers = Counter(pair for pairs in changes.values() for pair in pairs)
        found = {}
        for move, pairs in changes.items():
            own = (at for at, value in pairs if writers[at, value] <= _MOST_SHARING)
            rows = (name_of(inside[-1]) for _, _variable, *inside in own if inside)
            if len(boxes := set(filter(None, map(self._box_in, rows)))) == 1:
                found[move.choice] = boxes.pop()
        return found

    def _rows(self, shown: str, row: re.Pattern[str]) -> dict[Typed, str]:
        """The box beside each key, unless the key stands beside several."""
        pairs = [pair[::-1] if row is _ROWS[-1] else pair for pair in row.findall(shown)]
        rows = {(key, box) for key, name in pairs if (box := self._box_in(name))}
        keys = Counter(key for key, _ in rows)
        return {key: box for key, box in rows if keys[key] == 1}

    def _box_in(self, name: str, most_other_words: int = 1) -> str | None:
        """A sentence may have a box's name in it by chance, as "Keep one die" does."""
        _, other_words = self.rules.split(name) or ("", ())
        box = self._bench.question.box_in(name, self.rules)
        return box if len(other_words) <= most_other_words else None

    def _find_places(self, found: dict[str, list[Move]]) -> None:
        """Each box's own place on the card, if most have one. Failing that, a running total."""
        moves = [(box, move) for box, some in found.items() for move in some]
        writers = Counter(at for _, at in {(box, at) for box, move in moves for at in move.places})
        points = self.rules.points

        def boxes_fitted(place_of: Callable[[Move], Place | None]) -> int:
            return len({box for box, m in moves if m.fit(place_of(m), points[box]) >= ALIKE})

        def is_total(place: Place) -> bool:
            return boxes_fitted(lambda _: place) > _MOST_SHARING

        for box, move in moves:
            own = [at for at in move.places if writers[at] <= _MOST_SHARING]
            move.place = max(own, key=partial(move.fit, due=points[box]), default=None)
        if not is_most(boxes_fitted(lambda move: move.place), len(found)):
            totals = set(filter(is_total, writers))
            for _, move in moves:
                # The first lives longest, while `points = score(...)` may never reach the total.
                move.place = next((at for at in move.places if at in totals), move.place)
        paid = [move.place for _, move in moves if move.place]
        asked = Counter(site for _, move in moves if move.place for site in move.follow_ups)
        usual_questions = {site for site, count in asked.items() if is_most(count, len(paid))}
        for box, move in moves:
            # After a question of its own, it may be our answer that earns nothing.
            if paid and move.label and not move.place and move.follow_ups <= usual_questions:
                move.place = self._unpaid_place(box, move, paid)

    def _unpaid_place(self, box: str, move: Move, paid: list[Place]) -> Place | None:
        """Where a box that never pays would have its points, to go by the other boxes' places."""
        ((total, sharing),) = Counter(paid).most_common(1)
        if is_most(sharing, len(paid)):
            return total
        cards = {at[:-1] for at in paid}
        changed = [at for each in move.outcomes.values() if each for at in each.changed]
        rows = (
            at for at in (*changed, *self.driver.places_at_menu(move.route)) if at[:-1] in cards
        )
        return next((at for at in rows if self._box_in(name_of(at[-1])) == box), None)


def _points(value: object) -> int:
    points = cell(value)
    return points if type(points) is int else 0


def _crash_site(outcome: Outcome | None) -> object:
    error = outcome.error if outcome else None
    if not error or not _is_crash(error) or isinstance(error, (Stopped, OSError)):
        return None
    return type(error), *(line for _, line in traceback.walk_tb(error.__traceback__))


def _is_crash(error: BaseException | None) -> bool:
    return error is not None and not is_deliberate(error)
