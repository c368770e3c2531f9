"""Finds the faults of one level, in layers.

First come the faults already known from the levels below, then the points on an empty card, then
edits that reproduce a fault in every game, and last the single steps that nothing else explains.
Each fault that can be reproduced goes into the model, so that it hides no other.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from yahtzee_oracle.check.cases.case import case_of
from yahtzee_oracle.check.diagnose.box_faults import BoxFaults, tables
from yahtzee_oracle.check.diagnose.empty_card import POINTS_SHOWN_AS, EmptyCard, has_wrong_points
from yahtzee_oracle.check.diagnose.explanations import (
    Explanation,
    Rank,
    explanations,
    other_amounts,
)
from yahtzee_oracle.check.diagnose.fault import Fault, symptom_of
from yahtzee_oracle.check.diagnose.fitting import best_fitting, mends, spread, varied_sample
from yahtzee_oracle.check.diagnose.model import Mismatch, Model, agreement, have_moved
from yahtzee_oracle.check.diagnose.single_steps import SingleSteps
from yahtzee_oracle.check.diagnose.variants import variant_explanations
from yahtzee_oracle.check.run.hidden_totals import hides_total
from yahtzee_oracle.check.run.session import Purpose, Run, Session
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.oracle import points_of
from yahtzee_oracle.game.replies import OBSERVATIONS
from yahtzee_oracle.game.steps import Enter
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.reporting.finding import DICE_IN_PLACE

ROUNDS = 3
# The search for an edit ends after so many mismatches in a row that none explains.
MOST_MISSES = 4
MOST_EDITS = 12
FIRST_PROBES = 300
GAMES_RETRIED = 150
NEARLY_ALL = 0.9

DICE_HAVE_MOVED = (
    "The faces are right, but the dice have moved. That breaks no rule of Yahtzee, but the checker "
    "holds dice by their position. Let your adapter keep its own list, in which each die stays in "
    "place, show that list, and pass each hold on to the die with the same face. `DiceTracker` in "
    "docs/adapters.md does that."
)


class Layers:
    def __init__(
        self, session: Session, runs: Sequence[Run], faults: list[Fault], has_card: bool
    ) -> None:
        """`runs` are all of one level. New faults are added to `faults`."""
        self._session, self._faults, self._runs = session, faults, runs
        self._machine, self._spec = session.machine, session.machine.spec
        self._level = runs[0].case.level
        self._knows_the_card = has_card or bool(self._spec.scoring_throws)
        self.hides_total = Level.SCORE < self._level < Level.DEVICE and hides_total(runs)
        self.model = Model(self._machine)
        self._empty_card = EmptyCard(session, self._level, self.hides_total)
        self._open: list[Mismatch] = []
        """The first mismatch of each run that the model does not yet reproduce."""
        self._failures: list[Fault] = []
        """The crashes and wrong refusals on an empty card."""
        self._agreeing: list[Run] = []
        self._agreeing_probes: list[Run] = []

    def diagnose(self, failing: Sequence[Run]) -> None:
        wrong = set(map(id, failing))
        self._agreeing = _shuffled([run for run in self._runs if id(run) not in wrong])
        self._add(failing)
        self._follow_dice()
        for fault in [fault for fault in self._faults if fault.explanations]:
            self._adopt(fault, self._fitting(fault.explanations, self._open))
        for _ in range(ROUNDS):
            self._explain_empty_card()
            for _ in range(MOST_EDITS):
                if not self._explain_by_an_edit(self._open, self._agreeing, self._level):
                    break
                self._explain_empty_card()
            unexplained, self._open = self._open, []
            steps = SingleSteps(self._session, self.model, self._runs, self.hides_total)
            self._faults += steps.faults(unexplained, self._faults)
            self._look_behind(unexplained)
            if not self._open:
                break

    def _add(self, runs: Iterable[Run]) -> None:
        for run in runs:
            mismatch = self.model.mismatch(run)
            if mismatch:
                self._keep(mismatch)
            elif run.is_probe or self._level == Level.SCORE:
                self._agreeing_probes.append(run)

    def _keep(self, mismatch: Mismatch) -> None:
        if _is_a_fault(mismatch):
            known = (fault for fault in self._failures if fault.explains(mismatch))
            fault = next(known, None)
            (fault.mismatches if fault else self._open).append(mismatch)

    def _fitting(
        self, candidates: Iterable[Explanation], mismatches: Sequence[Mismatch]
    ) -> list[Explanation]:
        return best_fitting(self.model, candidates, mismatches, self._agreeing)

    def _adopt(self, fault: Fault, fitting: list[Explanation]) -> None:
        """Puts the fault into the model, and gives it the mismatches that then go away."""
        if fitting:
            fault.explanations = fitting
            self._move_to(self.model.edited(fitting[0].edit), fault)

    def _move_to(self, model: Model, fault: Fault | None) -> None:
        self.model, mismatches, self._open = model, self._open, []
        boxes = {entry.box for entry in fault.entries} if fault else set()
        for old in mismatches:
            # On an empty card, one box does not affect another.
            if boxes and self._level == Level.SCORE and getattr(old.step, "box", "") not in boxes:
                self._open.append(old)
                continue
            new = model.mismatch(old.run)
            if fault and agreement(new) > agreement(old):
                fault.mismatches.append(old)
            if new:
                self._keep(new)
            elif not old.run.is_sweep and not old.run.is_probe:
                self._agreeing.insert(len(self._open) % 50, old.run)

    def _follow_dice(self) -> None:
        wrong = [m for m in self._open if "dice" in m.wrong]
        if 2 * sum(map(_have_moved, wrong)) > len(wrong):
            fault = Fault([DICE_IN_PLACE.name], _have_moved, notes=[DICE_HAVE_MOVED])
            self._faults.append(fault)
            self._move_to(replace(self.model, follows_dice=True), fault)

    def _explain_by_an_edit(
        self, mismatches: Sequence[Mismatch], agreeing: Sequence[Run], highest: Level
    ) -> bool:
        """Adopts the best edit for the earliest mismatch that any edit explains."""
        spec, wrong = self._spec, [m for m in mismatches if m.wrong]
        is_in_games = mismatches is self._open
        for witness in varied_sample(wrong)[: MOST_MISSES if is_in_games else 2]:
            error = witness.error(POINTS_SHOWN_AS[self._level]) or witness.error("total")
            candidates = [
                each
                for each in (
                    *explanations(spec),
                    *other_amounts(spec, error),
                    *variant_explanations(spec),
                )
                if each.level <= max(highest, Level.CARD) and each.rule not in spec.boxes
                if each.level > Level.SCORE or is_in_games
            ]
            if self._session.is_out_of_time:
                break
            if fitting := best_fitting(self.model, candidates, wrong, agreeing, witness):
                games = [] if is_in_games else [m for m in self._open if not _is_probe(m)]
                self._add_edit((games and self._fitting(fitting, games)) or fitting)
                return True
        return False

    def _add_edit(self, fitting: list[Explanation]) -> None:
        """An earlier edit that this one makes needless was only a part of the same fault."""
        parts = []
        for earlier in [f for f in self._faults if f.explanations and not f.entries]:
            sample = spread(earlier.mismatches, 30)
            if wider := [
                e for e in fitting if all(mends(m.model.edited(e.edit), m) for m in sample)
            ]:
                fitting = wider
                parts += earlier.mismatches
                self._faults.remove(earlier)
        fault = Fault([], partial(_is_mended_by, fitting[0]))
        self._faults.append(fault)
        self._adopt(fault, fitting)
        fault.mismatches[:0] = parts

    def _explain_empty_card(self) -> None:
        if self._level > Level.SCORE:
            in_doubt = self._empty_card.entries_in_doubt(self._open)
            if not in_doubt:
                return
            # A few probes go first, as one plain mistake in the total would spoil them all.
            first = in_doubt if self.hides_total else spread(in_doubt, FIRST_PROBES)
            self._probe([*first, *self._empty_card.telling_entries()])
        for _ in range(MOST_EDITS if self._knows_the_card else 0):
            if _lie_in_one_box(spread(self._probes())):
                break
            agreeing = _shuffled(self._agreeing_probes) + self._agreeing * (
                self._level == Level.SCORE
            )
            if not self._explain_by_an_edit(self._probes(), agreeing, self._level):
                break
        if self._level > Level.SCORE:
            self._probe(self._empty_card.entries_in_doubt(self._open))
        self._explain_failures()
        self._explain_points()

    def _probe(self, entries: Sequence[Enter]) -> None:
        self._add(self._empty_card.probe(entries, self.model))

    def _probes(self) -> list[Mismatch]:
        return [m for m in self._open if _is_probe(m)]

    def _last_steps(self) -> dict[Enter, Mismatch]:
        """The probes that go wrong in the very step that they are for, on the last throw."""
        last_throw = len(self._spec.scoring_throws)
        found = ((m.entry, m) for m in self._probes() if m.at == len(m.run.case.script) - 1)
        return {Enter(e.dice, e.box): m for e, m in found if e and e.throw in (None, last_throw)}

    def _explain_failures(self) -> None:
        """Entries that crash the target or are refused, although the card is empty."""
        by_symptom: dict[Hashable, dict[Enter, Mismatch]] = defaultdict(dict)
        for entry, mismatch in self._last_steps().items():
            if symptom := symptom_of(mismatch):
                by_symptom[symptom][entry] = mismatch
        for symptom, entries in by_symptom.items():
            boxes, first = self._boxes_of(entries), next(iter(entries.values()))
            rules = ["enter"] if len(boxes) > 1 and first.is_wrong_refusal else boxes
            if first.trouble and first.trouble.field in OBSERVATIONS:
                rules = [first.trouble.field]
            fault = Fault(rules, partial(_fails_alike, symptom, set(boxes)), symptom=symptom)
            fault.entries = entries
            self._faults.append(fault)
            self._failures.append(fault)
            self._claim(fault)

    def _claim(self, fault: Fault) -> None:
        mismatches, self._open = self._open, []
        for mismatch in mismatches:
            (fault.mismatches if fault.explains(mismatch) else self._open).append(mismatch)
        self._look_behind(list(fault.mismatches))

    def _explain_points(self) -> None:
        machine, shown = self.model.machine, POINTS_SHOWN_AS[self._level]
        wrong = {e: m for e, m in self._last_steps().items() if has_wrong_points(m)}
        paid = {e: points_of(machine, machine.start, e) + m.error(shown) for e, m in wrong.items()}
        for box_fault in list(BoxFaults(self.model, paid)) if paid else ():
            entries = {entry: wrong[entry] for entry in box_fault.paid}
            fault = Fault(self._boxes_of(entries), lambda _: False, entries=entries)
            fault.notes = [box_fault.note] if box_fault.note else []
            self._faults.append(fault)
            candidates = [*box_fault.explanations, *tables(self.model, box_fault.paid)]
            is_whole = partial(_mends_all, self.model, list(entries.values()))
            candidates = [each for each in candidates if each.rank == Rank.TABLE or is_whole(each)]
            games = [m for m in self._open if not _is_probe(m)]
            self._adopt(fault, (games and self._fitting(candidates, games)) or candidates)

    def _boxes_of(self, entries: Iterable[Enter]) -> list[str]:
        boxes = {entry.box for entry in entries}
        return [box for box in self._spec.boxes if box in boxes]

    def _look_behind(self, mismatches: Sequence[Mismatch]) -> None:
        """The model cannot follow the target past these, so other ways lead to the later steps."""
        games = [m for m in mismatches if not _is_probe(m) and not m.run.is_sweep]
        if not games or self._level == Level.DEVICE:
            return
        fields, count = Counter(m.wrong for m in games).most_common(1)[0]
        played = sum(not run.is_sweep for run in self._runs)
        if fields and set(fields) <= set(OBSERVATIONS) and count > NEARLY_ALL * played:
            self._move_to(replace(self.model, ignored=self.model.ignored.union(fields)), None)
            self._add(m.run for m in games)
            return
        cases = []
        for mismatch in spread([m for m in games if m.entry and not m.guard], GAMES_RETRIED):
            if not (mismatch.trouble and mismatch.trouble.kind.is_fatal):
                case = mismatch.run.case
                kept = (e for at, e in entries_in(case, self._spec) if at != mismatch.at)
                cases.append(case_of(self._machine, self._level, kept))
        self._add(self._session.run(cases, Purpose.RETRY))


def _is_probe(mismatch: Mismatch) -> bool:
    return mismatch.run.is_probe or mismatch.level == Level.SCORE


def _lie_in_one_box(probes: Sequence[Mismatch]) -> bool:
    """Then it is that box's fault, and no other rule need be tried."""
    entries = [m.entry if has_wrong_points(m) or symptom_of(m) else None for m in probes]
    return all(entries) and len({entry.box for entry in entries if entry}) < 2


def _is_a_fault(mismatch: Mismatch) -> bool:
    """It is none if only the model is wrong, or if the rules do not say what should happen."""
    first_wrong = mismatch.run.first_wrong()
    if first_wrong is None or first_wrong > mismatch.at:
        return False
    # What an illegal move leads to, once it has been accepted, is anybody's guess.
    last = mismatch.at - ("ok" in mismatch.wrong or not mismatch.wrong)
    illegal = (at for at in mismatch.run.case.refusals if at <= last)
    if any(getattr(mismatch.run.replies[at], "ok", False) for at in illegal):
        return False
    guard = mismatch.guard if first_wrong < mismatch.at else None
    return guard is None or guard.checked


def _is_mended_by(explanation: Explanation, mismatch: Mismatch) -> bool:
    return mends(mismatch.model.edited(explanation.edit), mismatch)


def _have_moved(mismatch: Mismatch) -> bool:
    return have_moved(mismatch.expected, mismatch.actual)


def _fails_alike(symptom: Hashable, boxes: set[str], mismatch: Mismatch) -> bool:
    return symptom_of(mismatch) == symptom and getattr(mismatch.entry, "box", None) in boxes


def _mends_all(model: Model, mismatches: Sequence[Mismatch], explanation: Explanation) -> bool:
    edited = model.edited(explanation.edit)
    return all(mends(edited, mismatch) for mismatch in spread(mismatches, 100))


def _shuffled(runs: Sequence[Run]) -> list[Run]:
    """So that the first few are a fair sample. Whole games tell more than sweeps, and go first."""
    games = [run for run in runs if not run.is_sweep]
    sweeps = [run for run in runs if run.is_sweep]
    random = Random(0)
    return [run for some in (games, sweeps) for run in random.sample(some, min(len(some), 3000))]
