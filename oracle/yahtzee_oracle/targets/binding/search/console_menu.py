"""Tries each answer to a console game's menu, and keeps the best one for each box."""

from __future__ import annotations

import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from yahtzee_oracle.programs.limits import Stopped
from yahtzee_oracle.programs.playing import Typed
from yahtzee_oracle.targets.binding.search.choice import is_most
from yahtzee_oracle.targets.binding.search.columns import CRASHED
from yahtzee_oracle.targets.binding.search.labels import Labeller
from yahtzee_oracle.targets.binding.search.move import ALIKE, MOST_SHARING, Move, is_crash
from yahtzee_oracle.targets.binding.search.places import Place, name_of
from yahtzee_oracle.targets.binding.search.question import RuleSet
from yahtzee_oracle.targets.binding.search.routes import Driver, Outcome, Route
from yahtzee_oracle.targets.binding.search.workbench import Workbench

NONSENSE = ("99", "?!")


class Menu:
    def __init__(
        self, bench: Workbench, driver: Driver, rules: RuleSet, routes: list[Route]
    ) -> None:
        self._bench, self.driver, self.rules, self._routes = bench, driver, rules, routes
        self._labeller = Labeller(bench.question, rules)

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
        shown = "\n".join([route.shown, *self._menus_shown(route)])
        self._labeller.label(likeness, shown, self._understood(route, moves))
        usual = {_crash_site(self.driver.choose(route, each, dice)) for each in NONSENSE}
        for move in moves:
            sites = set(map(_crash_site, move.outcomes.values()))
            move.is_broken = bool(sites) and not sites & {None, *usual}
            if move.is_broken and not move.label:
                move.label = self._labeller.box_in(str(move.choice), 0)
        return [move for move in moves if move.label or max(likeness[move].values()) >= ALIKE]

    def _understood(self, route: Route, moves: list[Move]) -> set[Typed]:
        """The answers that the game does not treat as it treats nonsense."""
        nonsense = [Move(route, each) for each in NONSENSE]
        for move in nonsense:
            self.try_rolls(move, range(self._bench.question.probes))
        effects = list(map(_effects, nonsense))
        return {move.choice for move in moves if _effects(move) not in effects}

    def _numbers_read(self, route: Route) -> list[Move]:
        """Moves that read their number from the menu, if its rows move with the dice."""
        question = self._bench.question
        rows = self.driver.guesses.moving_rows(self._menus_shown(route)).items()
        moves = [
            Move(route, row, label=box)
            for row, name in rows
            if (box := self._labeller.box_in(name))
        ]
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

    def _find_places(self, found: dict[str, list[Move]]) -> None:
        """Each box's own place on the card, if most have one. Failing that, a running total."""
        moves = [(box, move) for box, some in found.items() for move in some]
        writers = Counter(at for _, at in {(box, at) for box, move in moves for at in move.places})
        points = self.rules.points

        def boxes_fitted(place_of: Callable[[Move], Place | None]) -> int:
            return len({box for box, m in moves if m.fit(place_of(m), points[box]) >= ALIKE})

        def is_total(place: Place) -> bool:
            return boxes_fitted(lambda _: place) > MOST_SHARING

        for box, move in moves:
            own = [at for at in move.places if writers[at] <= MOST_SHARING]
            # Beside the points, a row may have a 1 that says that it is filled.
            own = [at for at in own if not {*move.column(at).values()} <= {1, CRASHED}]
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
        return next((at for at in rows if self._labeller.box_in(name_of(at[-1])) == box), None)


def _effects(move: Move) -> object:
    """The points that it writes, and where it crashes, for each roll."""
    crashes = list(map(_crash_site, move.outcomes.values()))
    return crashes, {at: move.column(at) for at in move.places}


def _crash_site(outcome: Outcome | None) -> object:
    error = outcome.error if outcome else None
    if not error or not is_crash(error) or isinstance(error, (Stopped, OSError)):
        return None
    return type(error), *(line for _, line in traceback.walk_tb(error.__traceback__))
