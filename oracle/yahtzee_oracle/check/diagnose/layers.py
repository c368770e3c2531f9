"""Finds the faults of one level, in layers.

First come the faults already known from the levels below, then the points on an empty card, then
edits that reproduce a fault in every game, and last the single steps that nothing else explains.
Each fault that can be reproduced goes into the model, so that it hides no other.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from yahtzee_oracle.check.cases.case import case_of
from yahtzee_oracle.check.diagnose.box_faults import BoxFaults, rules_used, tables
from yahtzee_oracle.check.diagnose.comparison import Comparison
from yahtzee_oracle.check.diagnose.empty_card import POINTS_SHOWN_AS, EmptyCard, has_wrong_points
from yahtzee_oracle.check.diagnose.explanations import (
    Explanation,
    explanations,
    other_amounts,
)
from yahtzee_oracle.check.diagnose.fault import Fault, symptom_of
from yahtzee_oracle.check.diagnose.fitting import (
    EditSearch,
    best_fitting,
    mends,
    spread,
    varied_sample,
)
from yahtzee_oracle.check.diagnose.model import Mismatch, Model, have_moved
from yahtzee_oracle.check.diagnose.single_steps import SingleSteps
from yahtzee_oracle.check.diagnose.variants import variant_explanations
from yahtzee_oracle.check.run.hidden_totals import finished, hides_total
from yahtzee_oracle.check.run.session import Purpose, Run, Session
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.oracle import points_of
from yahtzee_oracle.game.replies import OBSERVATIONS
from yahtzee_oracle.game.steps import Enter
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.reporting.finding import DICE_IN_PLACE

ROUNDS = 3
# The search for an edit ends after so many mismatches that none explains, or so many steps.
MOST_WITNESSES = 16
STEPS_SEARCHED = 60
MOST_EDITS = 12
FIRST_PROBES = 300
GAMES_RETRIED = 150
NEARLY_ALL = 0.9
FEW = 0.25

DICE_HAVE_MOVED = (
    "The faces are right, but the dice have moved. That breaks no rule of Yahtzee, but the checker "
    "holds dice by their position. Let your adapter keep its own list, in which each die stays in "
    "place, show that list, and pass each hold on to the die with the same face. `DiceTracker` in "
    "docs/adapters.md does that."
)


class Layers:
    def __init__(
        self,
        session: Session,
        runs: Sequence[Run],
        failing: Sequence[Run],
        faults: list[Fault],
        has_card: bool,
    ) -> None:
        """The runs are all of one level. New faults are added to `faults`."""
        self._session, self._faults, self._runs = session, faults, runs
        self._spec, self._level = session.machine.spec, runs[0].case.level
        # A lone scoring function has no card, so only its boxes can be at fault.
        self._has_card = has_card or bool(self._spec.scoring_throws)
        self.hides_total = Level.SCORE < self._level < Level.DEVICE and hides_total(runs)
        self.may_hide_faults = False
        """Whether one of its faults kept the diagnosis from seeing all that lies behind."""
        self._empty_card = EmptyCard(session, self._level, self.hides_total)
        self._comparison = Comparison(Model(session.machine), runs, failing)

    def diagnose(self) -> None:
        comparison = self._comparison
        self._follow_dice()
        for fault in [fault for fault in self._faults if fault.explanations]:
            self._adopt(fault, self._fitting(fault.explanations, comparison.unexplained))
        for rounds_left in reversed(range(ROUNDS)):
            self._explain_empty_card()
            for _ in range(MOST_EDITS):
                if not self._explain_by_an_edit(on_an_empty_card=False):
                    break
                self._explain_empty_card()
            left, comparison.unexplained = comparison.unexplained, []
            steps = SingleSteps(self._session, comparison.model, self._runs, self.hides_total)
            for fault in steps.faults(left, self._faults):
                self._drop_chance_fits(fault)
                self._faults.append(fault)
            self.may_hide_faults |= steps.may_hide_faults
            if rounds_left:
                self._get_past(left)
            if not comparison.unexplained:
                break
        for fault in self._faults:
            fault.is_exact &= all(mends(comparison.model, each) for each in fault.spoiled)
            fault.spoiled = []

    def _fitting(
        self, candidates: Iterable[Explanation], mismatches: Sequence[Mismatch]
    ) -> list[Explanation]:
        comparison = self._comparison
        return best_fitting(comparison.model, candidates, mismatches, comparison.agreeing())

    def _adopt(self, fault: Fault, fitting: list[Explanation]) -> None:
        if fitting:
            fault.explanations = fitting
            self._comparison.move_to(self._comparison.model.edited(fitting[0].edit), fault)

    def _follow_dice(self) -> None:
        comparison = self._comparison
        wrong = [m for m in comparison.unexplained if "dice" in m.wrong]
        if 2 * sum(map(_have_moved, wrong)) > len(wrong):
            fault = Fault([DICE_IN_PLACE.name], _have_moved, notes=[DICE_HAVE_MOVED])
            self._faults.append(fault)
            comparison.move_to(replace(comparison.model, follows_dice=True), fault)

    def _explain_by_an_edit(self, on_an_empty_card: bool) -> bool:
        """Adopts the edit that mends most, of those that mend one of the earliest mismatches."""
        comparison = self._comparison
        left_out = set(self._spec.boxes)
        if on_an_empty_card:
            # There, all that the boxes use is left to `BoxFaults`.
            left_out.update(*(rules_used(self._spec, box) for box in self._spec.boxes))
        wrong = [mismatch for mismatch in comparison.unexplained if mismatch.wrong]
        probes = [mismatch for mismatch in wrong if mismatch.run.has_one_turn]
        # The search has failed for these faults before, and their further cases would fare alike.
        searched = [] if on_an_empty_card else self._faults_without_an_edit()
        witnesses = [*_witnesses(probes if on_an_empty_card else wrong, searched)]
        if self._session.is_out_of_time or not witnesses:
            return False
        search = EditSearch(comparison.model, witnesses, partial(self._candidates, left_out))
        fit = search.best(wrong, comparison.agreeing)
        if not fit and on_an_empty_card and len(probes) < len(wrong):
            # It is worth naming the rule that spoils an empty card, whatever it does later.
            fit = search.best(probes, partial(comparison.agreeing, True))
        if fit:
            self._add_edit(*fit)
        return fit is not None

    def _faults_without_an_edit(self) -> list[Fault]:
        # A display shows so much that a lower level's fault may seem to explain it by chance.
        lowest = Level.DEVICE if self._level == Level.DEVICE else Level.CARD
        faults = (fault for fault in self._faults if fault.mismatches and not fault.explanations)
        return [fault for fault in faults if fault.mismatches[0].level >= lowest]

    def _candidates(self, left_out: set[str], witness: Mismatch) -> list[Explanation]:
        spec, highest = self._spec, max(self._level, Level.CARD)
        error = witness.error(POINTS_SHOWN_AS[self._level]) or witness.error("total")
        fitted = other_amounts(spec, error, getattr(witness.actual, "total", None))
        every = (*explanations(spec), *fitted, *variant_explanations(spec))
        found = [each for each in every if each.level <= highest and each.rule not in left_out]
        # A fault in a lower level's rule would usually have shown there, so those come last.
        return sorted(found, key=lambda each: each.level < self._level)

    def _add_edit(self, fitting: list[Explanation], spoiled: list[Mismatch]) -> None:
        """An earlier edit that this one makes needless was only a part of the same fault."""
        parts = []
        for earlier in [f for f in self._faults if f.explanations and not f.entries]:
            sample = spread(earlier.mismatches, 30)
            if wider := [e for e in fitting if all(_is_mended_by(e, m) for m in sample)]:
                fitting = wider
                parts += earlier.mismatches
                self._faults.remove(earlier)
        fault = Fault([], partial(_is_mended_by, fitting[0]), spoiled=spoiled)
        self._faults.append(fault)
        self._adopt(fault, fitting)
        fault.mismatches[:0] = parts

    def _drop_chance_fits(self, fault: Fault) -> None:
        """An edit may have fitted a few cases of this fault, which no edit reproduces whole."""
        for edit in [f for f in self._faults if f.explanations and not f.entries]:
            few = edit.mismatches
            if 0 < len(few) < FEW * len(fault.mismatches) and few[0].level == self._level:
                steps = SingleSteps(self._session, few[0].model, self._runs, self.hides_total)
                if steps.are_blamed_on(fault.rules[0], few):
                    self._faults.remove(edit)
                    fault.mismatches += few

    def _explain_empty_card(self) -> None:
        """Each box that is mended lets some games go further, to entries that need a probe too."""
        for _ in range(len(self._spec.boxes)):
            known = len(self._faults)
            self._probe_and_explain()
            if len(self._faults) == known or not self._comparison.games():
                break

    def _probe_and_explain(self) -> None:
        comparison, card = self._comparison, self._empty_card
        if self._level > Level.SCORE:
            if not (in_doubt := card.entries_in_doubt(comparison.unexplained)):
                return
            # A few probes go first, as one plain mistake in the total would spoil them all.
            first = in_doubt if self.hides_total else spread(in_doubt, FIRST_PROBES)
            comparison.add(card.probe([*first, *card.telling_entries()], comparison.model))
        for _ in range(MOST_EDITS if self._has_card else 0):
            is_one_box = _lie_in_one_box(spread(comparison.probes()))
            if is_one_box or not self._explain_by_an_edit(on_an_empty_card=True):
                break
        if self._level > Level.SCORE:
            in_doubt = card.entries_in_doubt(comparison.unexplained)
            comparison.add(card.probe(in_doubt, comparison.model))
        # The rules themselves ask about rolls in rising order, as for a box's best points.
        wrong = self._wrong_entries()
        rising = (Enter(tuple(sorted(e.dice)), e.box) for e, m in wrong.items() if m.wrong)
        comparison.add(card.probe((e for e in rising if e not in wrong), comparison.model))
        self._explain_crashes()
        self._explain_points()

    def _wrong_entries(self) -> dict[Enter, Mismatch]:
        """The probes that go wrong in the very step that they are for, on the last throw."""
        last_throw, probes = len(self._spec.scoring_throws), self._comparison.probes()
        found = ((m.entry, m) for m in probes if m.at == len(m.run.case.script) - 1)
        return {Enter(e.dice, e.box): m for e, m in found if e and e.throw in (None, last_throw)}

    def _explain_crashes(self) -> None:
        """Entries that crash the target or are refused, although the card is empty."""
        comparison = self._comparison
        by_symptom: dict[Hashable, dict[Enter, Mismatch]] = defaultdict(dict)
        for entry, mismatch in self._wrong_entries().items():
            if symptom := symptom_of(mismatch):
                by_symptom[symptom][entry] = mismatch
        for symptom, entries in by_symptom.items():
            boxes, first = self._boxes_of(entries), next(iter(entries.values()))
            rules = ["enter"] if len(boxes) > 1 and first.is_wrong_refusal else boxes
            if first.trouble and first.trouble.field in OBSERVATIONS:
                rules = [first.trouble.field]
            explains = partial(_fails_alike, symptom, set(boxes))
            fault = Fault(rules, explains, entries=entries, symptom=symptom)
            self._faults.append(fault)
            comparison.crashes.append(fault)
            comparison.unexplained = fault.claim(comparison.unexplained)
            self._get_past(list(fault.mismatches))

    def _explain_points(self) -> None:
        comparison, shown = self._comparison, POINTS_SHOWN_AS[self._level]
        machine = comparison.model.machine
        wrong = {e: m for e, m in self._wrong_entries().items() if has_wrong_points(m)}
        paid = {e: points_of(machine, machine.start, e) + m.error(shown) for e, m in wrong.items()}
        for box_fault in list(BoxFaults(comparison.model, paid)) if paid else ():
            entries = {entry: wrong[entry] for entry in box_fault.paid}
            fault = Fault(self._boxes_of(entries), lambda _: False, entries=entries)
            fault.notes = [box_fault.note] if box_fault.note else []
            self._faults.append(fault)
            is_whole = partial(_mends_all, comparison.model, list(entries.values()))
            candidates = [*filter(is_whole, box_fault.explanations)]
            candidates += tables(comparison.model, box_fault.paid)
            games = comparison.games()
            self._adopt(fault, (games and self._fitting(candidates, games)) or candidates)

    def _boxes_of(self, entries: Iterable[Enter]) -> list[str]:
        boxes = {entry.box for entry in entries}
        return [box for box in self._spec.boxes if box in boxes]

    def _get_past(self, mismatches: Sequence[Mismatch]) -> None:
        """The model cannot follow the target past these steps, so the games are sent again without
        them. If a number is wrong in nearly every game, then that number is ignored instead."""
        comparison, machine = self._comparison, self._session.machine
        games = [m for m in mismatches if not m.run.has_one_turn and not m.run.is_sweep]
        if not games or self._level == Level.DEVICE:
            return
        fields, count = Counter(m.wrong for m in games).most_common(1)[0]
        played = sum(not run.is_sweep for run in self._runs)
        if fields and set(fields) <= set(OBSERVATIONS) and count > NEARLY_ALL * played:
            self.may_hide_faults = True
            ignored = comparison.model.ignored.union(fields)
            comparison.move_to(replace(comparison.model, ignored=ignored))
            comparison.add(m.run for m in games)
            return
        cases = []
        for mismatch in spread([m for m in games if m.entry and not m.guard], GAMES_RETRIED):
            if not (mismatch.trouble and mismatch.trouble.kind.is_fatal):
                entries = entries_in(mismatch.run.case, self._spec)
                case = case_of(machine, self._level, (e for at, e in entries if at != mismatch.at))
                cases.append(finished(machine, case) if self.hides_total else case)
        comparison.add(self._session.run(cases, Purpose.RETRY))


def _witnesses(mismatches: Sequence[Mismatch], known: Sequence[Fault]) -> Iterator[Mismatch]:
    """One of each kind, the earliest first, for as many steps as it is worth trying every edit."""
    steps = 0
    kinds: set[Hashable] = set()
    for mismatch in varied_sample(mismatches):
        if (
            steps < STEPS_SEARCHED
            and len(kinds) < MOST_WITNESSES
            and mismatch.likeness() not in kinds
            and not any(fault.explains(mismatch) for fault in known)
        ):
            steps += mismatch.at + 1
            kinds.add(mismatch.likeness())
            yield mismatch


def _lie_in_one_box(probes: Sequence[Mismatch]) -> bool:
    """Then it is that box's fault, and no other rule need be tried."""
    entries = [m.entry if has_wrong_points(m) or symptom_of(m) else None for m in probes]
    return all(entries) and len({entry.box for entry in entries if entry}) < 2


def _is_mended_by(explanation: Explanation, mismatch: Mismatch) -> bool:
    return mends(mismatch.model.edited(explanation.edit), mismatch)


def _have_moved(mismatch: Mismatch) -> bool:
    return have_moved(mismatch.expected, mismatch.actual)


def _fails_alike(symptom: Hashable, boxes: set[str], mismatch: Mismatch) -> bool:
    return symptom_of(mismatch) == symptom and getattr(mismatch.entry, "box", None) in boxes


def _mends_all(model: Model, mismatches: Sequence[Mismatch], explanation: Explanation) -> bool:
    edited = model.edited(explanation.edit)
    return all(mends(edited, mismatch) for mismatch in spread(mismatches, 100))
