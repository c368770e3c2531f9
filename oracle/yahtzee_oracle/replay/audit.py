"""Plays a record in the oracle, and finds each line at which something new goes wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

from yahtzee_oracle.backends.playing import bonuses_between
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.protocol.messages import ON_DEVICE, Reply, Request
from yahtzee_oracle.protocol.oracle import answer
from yahtzee_oracle.records import Record, Step


class Played(NamedTuple):
    step: Step
    reply: Reply
    before: Position
    after: Position


Game = list[Played]


class Slip(NamedTuple):
    game: Game
    at: int
    line: int
    key: Literal["ok", "points", "total"]
    stated: int
    error: int = 0
    """By how much the stated number is too high, beyond what is carried."""
    carried: int = 0
    """By how much the total was too high already."""
    since: int | None = None
    """The first step that may have caused it, if steps before this one state no number."""

    @property
    def played(self) -> Played:
        return self.game[self.at]

    @property
    def steps(self) -> list[Request]:
        return [played.step.request for played in self.game[: self.at + 1]]


@dataclass
class Audit:
    machine: Machine
    games: list[Game] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    total: int = 0
    over: bool = False


def audit(machine: Machine, record: Record) -> Audit:
    found = Audit(machine)
    # As in the protocol, the card and the device are two games.
    current: dict[bool, Game] = {}
    for step in record.steps:
        op = step.request["op"]
        on_device = op in ON_DEVICE
        if op in ("new", "reset"):
            current.pop(on_device, None)
            continue
        if on_device not in current:
            found.games.append(current.setdefault(on_device, []))
        game = current[on_device]
        before = game[-1].after if game else machine.start
        reply, after = answer(machine, before, step.request)
        game.append(Played(step, reply, before, after))
        if op != "score":
            found.total, found.over = (machine.observe(after, key) for key in ("total", "over"))
    slips = (slip for game in found.games for slip in _slips(machine, game, record))
    found.slips = sorted(slips, key=lambda slip: slip.line)
    return found


def box_points(machine: Machine, played: Played) -> int:
    request = played.step.request
    box = machine.spec.boxes.index(request["box"])
    return int(machine.definition("points")(played.before, tuple(request["dice"]), box))


def bonuses_paid(machine: Machine, turns: Sequence[Played]) -> dict[str, int]:
    return bonuses_between(machine, turns[0].before, turns[-1].after)


def _slips(machine: Machine, game: Game, record: Record) -> Iterator[Slip]:
    ledger = _Ledger(machine, game)
    for index, played in enumerate(game):
        step = played.step
        if not played.reply.get("ok", True):
            yield Slip(game, index, step.line, "ok", True)
            ledger.is_lost = True
        elif step.points is None:
            ledger.unstated = index if ledger.unstated is None else ledger.unstated
        elif error := _points_error(machine, played, step.points):
            yield Slip(game, index, step.line, "points", step.points, error, ledger.errors[-1])
            ledger.pending += error
        if step.total is not None:
            yield from ledger.check(index, step.line, step.total)
    if record.final_total is not None and record.final_total_line:
        yield from ledger.check(len(game) - 1, record.final_total_line, record.final_total)


def _points_error(machine: Machine, played: Played, stated: int) -> int:
    """People count any of a turn's bonuses in, or leave them out."""
    gains = bonuses_paid(machine, [played]).values()
    extras = (sum(some) for size in range(len(gains) + 1) for some in combinations(gains, size))
    return min((stated - box_points(machine, played) - extra for extra in extras), key=abs)


@dataclass
class _Ledger:
    """A wrong total is carried down the sheet, so only a change in the error is a new slip."""

    machine: Machine
    game: Game
    errors: list[int] = field(default_factory=lambda: [0])
    """Each error that the total has had, the present one last."""
    pending: int = 0
    """What wrong points have added since the last stated total."""
    unstated: int | None = None
    """The first turn since then that states no points."""
    is_lost: bool = False
    """Whether a refused turn since then has added who knows what."""

    def check(self, index: int, line: int, stated: int) -> Iterator[Slip]:
        error = stated - self.machine.observe(self.game[index].after, "total")
        carried = self.errors[-1] + self.pending
        # After a slip of the pen, the total goes on from where it was.
        if not self.is_lost and error not in (0, carried, *self.errors[-2:]):
            since = self.unstated if self.unstated != index else None
            yield Slip(self.game, index, line, "total", stated, error - carried, carried, since)
        self.errors.append(error)
        self.pending, self.unstated, self.is_lost = 0, None, False
