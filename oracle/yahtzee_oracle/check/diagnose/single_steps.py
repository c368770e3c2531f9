"""The last layer: sorts the mismatches that no edit explains, each by its own step."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial

from yahtzee_oracle.check.cases.case import case_of
from yahtzee_oracle.check.diagnose.blame import Blame, Suspect
from yahtzee_oracle.check.diagnose.fault import Fault, symptom_of
from yahtzee_oracle.check.diagnose.fitting import varied_sample
from yahtzee_oracle.check.diagnose.model import Mismatch, Model
from yahtzee_oracle.check.run.hidden_totals import with_totals
from yahtzee_oracle.check.run.session import Run, Session
from yahtzee_oracle.game.steps import Roll, box_of
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.reporting.finding import GIVEN_FACES

STUDIED = 120
# Working out a hidden total takes a game for each turn, so a few games stand for the rest.
MOST_TRACED = 40

CHANGES_SOMETHING = "The move is rightly refused, but it must also change nothing, and it does."
OWN_DICE = (
    "It ignores `faces`, and shows dice of its own, so none of its turns could be checked. Let "
    "your adapter put each entry of `faces` on the die that is thrown. If your game throws with "
    "`random` or NumPy, `supplied_dice` in docs/adapters.md does that without changing the game."
)


class SingleSteps:
    def __init__(
        self, session: Session, model: Model, runs: Sequence[Run], hides_total: bool
    ) -> None:
        self._session, self._model, self._runs = session, model, runs
        self._hides_total = hides_total
        self._left: list[Mismatch] = []
        self.may_hide_faults = False

    @cached_property
    def _blame(self) -> Blame:
        return Blame(self._model)

    def faults(self, mismatches: Sequence[Mismatch], known: Sequence[Fault]) -> list[Fault]:
        """The new ones. A known fault that no edit reproduces takes its further cases first."""
        self._left = self._traced(mismatches) if self._hides_total else list(mismatches)
        for fault in known:
            if not fault.explanations and fault.mismatches[0].level == self._runs[0].case.level:
                self._claim(fault)
        return [*self._troubles(), *self._own_dice(), *self._side_effects(), *self._blamed()]

    def are_blamed_on(self, rule: str, mismatches: Sequence[Mismatch]) -> bool:
        steps = self._traced(mismatches) if self._hides_total else mismatches
        return all(self._is_suspect(rule, step) for step in steps)

    def _claim(self, fault: Fault) -> Fault:
        self._left = fault.claim(self._left)
        return fault

    def _traced(self, mismatches: Sequence[Mismatch]) -> list[Mismatch]:
        """Each wrong final total gives way to the step that made it wrong."""
        final = [m for m in mismatches if m.wrong == ("total",) and not m.run.is_probe]
        found = [m for m in mismatches if m.wrong != ("total",) or m.run.is_probe]
        self.may_hide_faults |= len({m.error("total") for m in final}) > MOST_TRACED // 2
        for mismatch in varied_sample(final)[:MOST_TRACED]:
            run = with_totals(self._session, self._model.machine, mismatch.run)
            found.append(self._model.mismatch(run) or mismatch)
        return found

    def _troubles(self) -> Iterator[Fault]:
        for symptom in dict.fromkeys(symptom_of(m) for m in self._left if m.trouble):
            fault = self._claim(Fault([], partial(_has_symptom, symptom), symptom=symptom))
            fault.rules = [self._rule_in_play(fault.mismatches)]
            yield fault

    def _own_dice(self) -> Iterator[Fault]:
        """Not even a game's first throw shows the faces that were given."""
        firsts = [r for r in self._runs if len(r.replies) > 1 and type(r.case.script[1]) is Roll]
        wrong = sum(m.at == 1 and "dice" in m.wrong for m in self._left if not m.run.is_probe)
        if firsts and 2 * wrong > len(firsts):
            self.may_hide_faults = True
            yield self._claim(
                Fault([GIVEN_FACES.name], lambda m: "dice" in m.wrong, notes=[OWN_DICE])
            )

    def _side_effects(self) -> Iterator[Fault]:
        guards = [self._guard_with_side_effect(mismatch) for mismatch in self._left]
        faults = {
            guard: Fault([guard], lambda m: bool(self._guard_with_side_effect(m)))
            for guard in filter(None, guards)
        }
        mismatches, self._left = self._left, []
        for mismatch, guard in zip(mismatches, guards, strict=True):
            (faults[guard].mismatches if guard else self._left).append(mismatch)
        # One piece of code does too much before it refuses, whichever guard it refuses for.
        if faults:
            shortest = min(faults.values(), key=lambda f: min(m.at for m in f.mismatches))
            shortest.mismatches = [m for fault in faults.values() for m in fault.mismatches]
            shortest.notes = [CHANGES_SOMETHING]
            yield shortest

    def _guard_with_side_effect(self, mismatch: Mismatch) -> str | None:
        """The guard of a refusal that changes something, or without which this step goes well."""
        case, guard = mismatch.run.case, mismatch.guard
        if mismatch.trouble or mismatch.level == Level.SCORE:
            return None
        if guard and "ok" not in mismatch.wrong and mismatch.level < Level.DEVICE:
            return guard.rule.name
        earlier = [guard for at, guard in case.refusals.items() if at < mismatch.at]
        if not earlier:
            return None
        legal = [
            step for at, step in enumerate(case.script[: mismatch.at]) if at not in case.refusals
        ]
        without = case_of(self._session.machine, case.level, [*legal[1:], mismatch.step])
        run = self._session.run_one(without)
        if run and self._hides_total:
            run = with_totals(self._session, self._model.machine, run)
        return earlier[-1] if run and not self._model.mismatch(run) else None

    def _blamed(self) -> Iterator[Fault]:
        """Again and again, takes the suspect that explains most of what is left."""
        while self._left:
            weights: Counter[Suspect] = Counter()
            for mismatch in varied_sample(self._left)[:STUDIED]:
                weights.update({s.rule: s for s in self._suspects(mismatch)[::-1]}.values())
            if not weights:
                break
            order = {suspect: number for number, suspect in enumerate(reversed(weights))}
            best = min(weights, key=lambda s: (-weights[s], s.rank, order[s]))
            yield self._claim(Fault([best.rule], partial(self._is_suspect, best.rule)))
        unexplained: dict[str, list[Mismatch]] = defaultdict(list)
        rules = list(map(self._blame.rule_in_play, self._left))
        pairs = list(zip(self._left, rules, strict=True))
        # An error that also comes when no special rule is in play is not that rule's doing.
        plain: dict[Hashable, str] = {
            (m.wrong, m.error("total")): rule
            for m, rule in pairs
            if m.wrong == ("total",) and self._is_general(rule)
        }
        for mismatch, rule in pairs:
            unexplained[plain.get((mismatch.wrong, mismatch.error("total")), rule)].append(mismatch)
        for rule, mismatches in unexplained.items():
            explains = partial(self._is_unexplained, rule)
            own = [m for m, in_play in pairs if in_play == rule]
            yield Fault([self._rule_in_play(own)], explains, mismatches)

    def _suspects(self, mismatch: Mismatch, only: str | None = None) -> list[Suspect]:
        found = self._blame.suspects(mismatch, only)
        if mismatch.is_wrong_refusal:
            # An early end would explain any refusal, but only if no game goes on beyond it.
            filled = sum(self._model.machine.observe(mismatch.before, "filled"))
            found = [s for s in found if s.rule != "over" or filled >= self._most_turns]
        return found

    def _is_suspect(self, rule: str, mismatch: Mismatch) -> bool:
        return bool(self._suspects(mismatch, rule))

    def _is_unexplained(self, rule: str, mismatch: Mismatch) -> bool:
        is_in_play = not mismatch.trouble and self._blame.rule_in_play(mismatch) == rule
        return is_in_play and not self._suspects(mismatch)

    def _rule_in_play(self, mismatches: Sequence[Mismatch]) -> str:
        """What goes wrong in only one box, and not under a special rule, is that box's fault."""
        sample = varied_sample(mismatches)[:STUDIED]
        [(rule, _)] = Counter(map(self._blame.rule_in_play, sample)).most_common(1)
        boxes = {entry and entry.box for entry in (mismatch.entry for mismatch in sample)}
        is_final_total = sample[0].trouble and sample[0].trouble.field
        is_one_box = len(boxes) == 1 and len(mismatches) > 3
        if self._is_general(rule) and is_one_box and not is_final_total:
            return boxes.pop() or rule
        return rule

    def _is_general(self, rule: str) -> bool:
        return rule in self._model.machine.spec.actions or rule == "total"

    @cached_property
    def _most_turns(self) -> int:
        return max(
            sum(
                box_of(step) is not None and getattr(reply, "ok", False)
                for step, reply in zip(run.case.script, run.replies, strict=False)
            )
            for run in self._runs
        )


def _has_symptom(symptom: Hashable, mismatch: Mismatch) -> bool:
    return symptom_of(mismatch) == symptom
