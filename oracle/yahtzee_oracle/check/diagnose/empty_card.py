"""The first layer: what the target pays for each roll in each box of an empty card."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from msgspec.structs import replace

from yahtzee_oracle.check.cases.case import Case, CaseBuilder, empty_card_points
from yahtzee_oracle.check.diagnose.fitting import spread
from yahtzee_oracle.check.diagnose.model import Mismatch, Model
from yahtzee_oracle.check.run.hidden_totals import final_error, finished
from yahtzee_oracle.check.run.session import Purpose, Run, Session
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.game.replies import differences
from yahtzee_oracle.game.steps import Enter, Score
from yahtzee_oracle.game.totals import RunningError
from yahtzee_oracle.language.tree import Level

# With only a final total to go by, every entry of a game is in doubt, so few games are taken.
GAMES_WITH_A_HIDDEN_TOTAL = 150
LOSSES_IN_PROBING = 8
POINTS_SHOWN_AS = {
    Level.SCORE: "points",
    Level.CARD: "total",
    Level.GAME: "total",
    Level.DEVICE: "roll_value",
}
_TELLS_OF_ANOTHER_GAME = frozenset({"ok", "dice", "arrow"})


def has_wrong_points(mismatch: Mismatch) -> bool:
    """Whether the target took the same dice for the same box, and paid another amount."""
    is_same_entry = _TELLS_OF_ANOTHER_GAME.isdisjoint(mismatch.wrong)
    return is_same_entry and POINTS_SHOWN_AS[mismatch.level] in mismatch.wrong


class EmptyCard:
    """A probe is a game of one turn. At the level `score`, every case is one already."""

    def __init__(self, session: Session, level: Level, hides_total: bool) -> None:
        self._session, self._level, self._hides_total = session, level, hides_total
        self._machine, self._spec = session.machine, session.machine.spec
        self._probed: set[Enter] = set()

    def entries_in_doubt(self, mismatches: Sequence[Mismatch]) -> list[Enter]:
        """Those that may have been scored wrongly, and have not been probed yet."""
        if self._hides_total and any(m.wrong == ("total",) for m in mismatches):
            games = (m.run.case for m in spread(mismatches, GAMES_WITH_A_HIDDEN_TOTAL))
            found = [entry for case in games for _, entry in entries_in(case, self._spec)]
            found += [Enter(*pair) for pair in product(self._spec.dice.rolls, self._spec.boxes)]
        else:
            found = []
        found += [entry for mismatch in mismatches for entry in self._in_doubt(mismatch)]
        on_last_throw = dict.fromkeys(Enter(entry.dice, entry.box) for entry in found)
        return [entry for entry in on_last_throw if entry not in self._probed]

    def telling_entries(self) -> list[Enter]:
        """In each box: a roll for each number of points, and the dice all alike."""
        alike = [(face,) * self._spec.dice.count for face in self._spec.dice.faces]
        return [
            Enter(dice, box)
            for box, points in empty_card_points(self._machine).items()
            for dice in [*spread([*{n: d for d, n in points.items()}.values()], 4), *alike]
        ]

    def probe(self, entries: Iterable[Enter], model: Model) -> list[Run]:
        wanted = [entry for entry in dict.fromkeys(entries) if entry not in self._probed]
        self._probed.update(wanted)
        cases, limit = list(map(self._case, wanted)), self._session.losses + LOSSES_IN_PROBING
        sent = [finished(self._machine, case) for case in cases] if self._hides_total else cases
        runs = []
        for run in self._session.run(sent, Purpose.PROBE):
            runs.append(run)
            if self._session.losses >= limit:
                break
        return self._with_totals(model, wanted, cases, runs) if self._hides_total else runs

    def _case(self, entry: Enter) -> Case:
        builder = CaseBuilder(self._machine, self._level).begin()
        if self._level == Level.SCORE:
            return builder.play([Score(entry.dice, entry.box)]).case
        if self._level < Level.DEVICE:
            return builder.play([entry]).case
        for _ in self._spec.scoring_throws or [1]:
            builder.throw(entry.dice)
        builder.select(entry.box)
        return builder.case

    def _in_doubt(self, mismatch: Mismatch) -> Iterator[Enter]:
        run, shown = mismatch.run, POINTS_SHOWN_AS[self._level]
        if run.is_probe or (run.trouble and run.trouble.kind.is_fatal):
            return
        if has_wrong_points(mismatch) and (entry := mismatch.entry):
            yield entry
        entries = dict(entries_in(run.case, self._spec, pointed_at=True))
        error = RunningError()
        for at, ours in enumerate(run.case.expected):
            theirs = run.replies[at] if at < len(run.replies) else None
            if theirs is None or _TELLS_OF_ANOTHER_GAME.intersection(differences(ours, theirs)):
                # A sweep is there to try every entry, so those that it never got to are probed too.
                is_stopped = at in entries and (theirs is None or "ok" in differences(ours, theirs))
                later = (e for n, e in entries.items() if n == at or (n > at and run.is_sweep))
                yield from later if is_stopped else ()
                return
            right, stated = getattr(ours, shown, None), getattr(theirs, shown, None)
            if right is not None and stated is not None:
                is_wrong = error.new_error(stated, right) if shown == "total" else stated != right
                if is_wrong and at >= mismatch.at and at in entries:
                    yield entries[at]

    def _with_totals(
        self, model: Model, entries: list[Enter], cases: list[Case], games: list[Run]
    ) -> list[Run]:
        """Each probe cut back to its one turn, with the total that its final total implies."""
        plain = CaseBuilder(self._machine, self._level).finish().case
        played = self._session.run_one(plain)
        base = (final_error(model.machine, played) if played else None) or 0
        errors = [final_error(model.machine, game) for game in games]
        changes: dict[str, Counter[int]] = defaultdict(Counter)
        for entry, error in zip(entries, errors, strict=False):
            changes[entry.box].update([] if error is None else [error - base])
        own = _errors_of_plain_turns(changes, base)
        runs = []
        for entry, case, game, error in zip(entries, cases, games, errors, strict=False):
            shown = game.replies[: len(case.script)]
            if error is not None:
                right = getattr(replies(model.machine, case.script)[-1], "total", 0)
                shown[-1] = replace(shown[-1], total=right + error - base + own.get(entry.box, 0))
            trouble = game.trouble if len(shown) < len(case.script) else None
            runs.append(game._replace(case=case, replies=shown, trouble=trouble))
        return runs


def _errors_of_plain_turns(changes: dict[str, Counter[int]], base: int) -> dict[str, int]:
    """Shares out the error of the plainest game among its boxes, so that most rolls are right.

    `changes` tells how often another roll in a box changes the final error by each amount.
    """
    options = [(box, -change) for box, seen in changes.items() for change in seen if change]
    shares = (
        dict(some)
        for size in (1, 2)
        for some in combinations(spread(options, 200), size)
        if base and sum(dict(some).values()) == base
    )
    return max(
        shares,
        key=lambda share: (-len(share), sum(changes[box][-own] for box, own in share.items())),
        default={},
    )
