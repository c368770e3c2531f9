"""Plays a game's dice in the oracle, and finds each line at which something new goes wrong."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.game.oracle import answer, bonuses_between, entry_on_table, points_of
from yahtzee_oracle.game.replies import REFUSED, Reply
from yahtzee_oracle.game.steps import Choose, Enter, Roll, Step
from yahtzee_oracle.game.totals import RunningError
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.records.record import Throw
from yahtzee_oracle.replay.stated import StatedGame, StatedSum, StatedTurn
from yahtzee_oracle.replay.sums import (
    adds_up_boxes,
    meanings,
    meant,
    quantities_at,
    value_of,
    with_points,
)

# A finding lists the steps before it, but of those that changed nothing only the earliest.
_STEPS_ALL_KEPT = 50


class Played(NamedTuple):
    line: int
    step: Step
    reply: Reply


class Outcome(NamedTuple):
    """Of one of the record's turns."""

    stated: StatedTurn
    step: Step
    """For a sheet's turn, the entry that it comes to."""
    before: Position
    after: Position
    steps: int
    """How many of the audit's `steps` lead up to here."""
    was_thrown: bool
    """Whether it was played as the sheet's throws and a choice."""


class Slip(NamedTuple):
    line: int
    key: Literal["ok", "dice", "points", "total", "sum"]
    at: int
    """The outcome that it belongs to, or that it follows."""
    stated: int = 0
    error: int = 0
    """By how much the stated number is too high, beyond what is carried."""
    carried: int = 0
    """By how much the total was too high already."""
    since: int | None = None
    """The first turn that may have caused it, if turns before this one state no number."""
    row: StatedSum | None = None
    tried: tuple[Step, ...] = ()
    """The steps of a turn that went wrong, up to the one that did."""
    shown: tuple[int, ...] = ()


class Audit:
    def __init__(self, machine: Machine, game: StatedGame) -> None:
        self.machine, self.game = machine, game
        self.end: Position = machine.start
        self.played: list[Played] = []
        self.steps: list[Step] = []
        """They lead to `end`."""
        self.outcomes: list[Outcome] = []
        self.slips: list[Slip] = []
        self._running = RunningError()
        self._errors = [0]
        """Each error that a stated total has had."""
        self._unstated: int | None = None
        """The first turn since the last stated total that states no points."""
        self._is_lost = False
        """Whether a refused turn since then has added who knows what."""
        self._written: dict[int, int] = {}
        """The boxes whose points are wrong."""
        for stated in game.turns:
            self._play(stated)
        rows: dict[int, list[StatedSum]] = {}
        for row in game.sums:
            rows.setdefault(max(row.turns_above - 1, 0), []).append(row)
        for at, outcome in enumerate(self.outcomes):
            self._check(at, outcome)
            for row in rows.get(at, ()):
                self._check_row(at, row)
        self.slips.sort(key=lambda slip: slip.at)

    def legal_steps(self) -> Iterator[tuple[int, Step]]:
        """With their lines. A turn is given as throws only if the record has all its holds."""
        for outcome in self.outcomes:
            turn = outcome.stated.turn
            if outcome.after is outcome.before:
                continue
            if outcome.was_thrown and all(throw.held for throw in turn.throws):
                made = self.steps[outcome.steps - len(turn.throws) - 1 : outcome.steps]
                yield from zip(
                    [*(throw.line for throw in turn.throws), turn.line], made, strict=True
                )
            else:
                yield turn.line, outcome.step

    def _send(self, line: int, step: Step, position: Position) -> Position | None:
        """None if the step is refused."""
        reply, after = answer(self.machine, position, step)
        self.played.append(Played(line, step, reply))
        return None if reply is REFUSED else after

    def _play(self, stated: StatedTurn) -> None:
        turn, before, at = stated.turn, self.end, len(self.outcomes)
        step, position = turn.step, before
        made: list[Step] = []
        if isinstance(step, Enter) and turn.throws and Level.GAME in self.machine.spec.levels:
            made, position = self._throw(turn.throws, at)
            step = entry_on_table(self.machine, position, step.box) if made else step
        has_numbers = stated.points or stated.totals
        if (
            isinstance(step, Enter)
            and self.machine.spec.scoring_throws
            and has_numbers
            and not made
        ):
            step = self._on_the_throw_that_fits(step, stated)
        last = Choose(step.box) if made and isinstance(step, Enter) else step
        after = self._send(turn.line, last, position)
        if after is None:
            self.slips.append(Slip(turn.line, "ok", at, tried=(*made, last)))
        else:
            self.end = after
        if self.end is not before or (not made and len(self.steps) < _STEPS_ALL_KEPT):
            self.steps += [*made, last]
        self.outcomes.append(Outcome(stated, step, before, self.end, len(self.steps), bool(made)))

    def _throw(self, throws: tuple[Throw, ...], at: int) -> tuple[list[Step], Position]:
        """Throws that go wrong are taken back, so that the turn's last dice can still be scored."""
        made: list[Step] = []
        position = self.end
        for line, dice, held in throws:
            made.append(Roll(held or self.machine.spec.dice.nothing_held, dice))
            after = self._send(line, made[-1], position)
            if after is None or self.machine.observe(after, "dice") != dice:
                key: Literal["ok", "dice"] = "ok" if after is None else "dice"
                self.slips.append(Slip(line, key, at, tried=tuple(made), shown=dice))
                return [], self.end
            position = after
        return made, position

    def _on_the_throw_that_fits(self, entry: Enter, stated: StatedTurn) -> Enter:
        """Where points depend on the throw and the sheet does not give it, any throw will do."""
        earlier = next((o for o in reversed(self.outcomes) if o.stated.totals), None)
        error = 0
        if earlier:
            error = earlier.stated.totals[0] - self.machine.observe(earlier.after, "total")
        for throw in reversed(self.machine.spec.scoring_throws):
            tried = Enter(entry.dice, entry.box, throw)
            total = self.machine.observe(answer(self.machine, self.end, tried)[1], "total")
            if points_of(self.machine, self.end, tried) in stated.points or (
                not stated.points and {total, total + error} & set(stated.totals)
            ):
                return entry if throw == self.machine.spec.scoring_throws[-1] else tried
        return entry

    def _check(self, at: int, outcome: Outcome) -> None:
        turn, points, totals = outcome.stated
        if not isinstance(outcome.step, Enter):
            return
        if outcome.after is outcome.before:
            self._is_lost = True
        elif not points and self._unstated is None:
            self._unstated = at
        elif wrong := [(n, error) for n in points if (error := self._points_error(outcome, n))]:
            stated, error = wrong[0]
            self.slips.append(Slip(turn.line, "points", at, stated, error, self._errors[-1]))
            self._running.carried += error
            self._written[self.machine.spec.boxes.index(outcome.step.box)] = stated
        for total in totals:
            self._check_total(at, turn.line, total)

    def _points_error(self, outcome: Outcome, stated: int) -> int:
        """People count any of a turn's bonuses in, or leave them out."""
        assert isinstance(outcome.step, Enter)
        error = stated - points_of(self.machine, outcome.before, outcome.step)
        if not error:
            return 0
        gains = bonuses_between(self.machine, outcome.before, outcome.after).values()
        extras = (sum(some) for size in range(len(gains) + 1) for some in combinations(gains, size))
        return min((error - extra for extra in extras), key=abs)

    def _check_total(self, at: int, line: int, stated: int, row: StatedSum | None = None) -> None:
        carried = self._running.carried
        right = self.machine.observe(self.outcomes[at].after, "total")
        error = self._running.new_error(stated, right)
        # After a slip of the pen, the total goes on from where it was.
        if error and not self._is_lost and self._running.carried not in self._errors[-2:]:
            since = self._unstated if self._unstated != at else None
            self.slips.append(Slip(line, "total", at, stated, error, carried, since, row))
        self._errors.append(self._running.carried)
        self._unstated, self._is_lost = None, False

    def _check_row(self, at: int, row: StatedSum) -> None:
        """A sum may be that of the turns above, of the whole game, or a bonus of the last turn."""
        if row.kind == "total":
            self._check_total(at, row.line, row.value, row)
            return
        machine, outcome = self.machine, self.outcomes[at]
        cards = (outcome.after, self.end, with_points(machine, outcome.after, self._written))
        here, *others = (quantities_at(machine, position) for position in cards)
        formulas = meanings(row.kind, row.value == 0)
        right = [value_of(formula, known) for known in (here, *others) for formula in formulas]
        if not adds_up_boxes(row.kind) and row.value:
            earlier = quantities_at(machine, outcome.before)
            right += [value_of(each, here) - value_of(each, earlier) for each in formulas]
        right += [here["total"]] * row.may_be_running_total
        is_carried = row.value - self._running.carried in right
        if row.value not in right and not is_carried and not self._is_lost:
            error = row.value - value_of(meant(row.kind, here, row.value), here)
            self.slips.append(Slip(row.line, "sum", at, row.value, error, row=row))
            self._running.carried += error
