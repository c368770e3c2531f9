"""Names the rule that each slip breaks, and any other rules that the record does follow."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.blame import Blame
from yahtzee_oracle.conformance.cases import Case, Dice
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.conformance.findings import Citation, Finding
from yahtzee_oracle.conformance.twists import Rank, Suspect
from yahtzee_oracle.conformance.variants import Variant, house_rules, shipped_rule_sets
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.protocol.messages import LEVEL_OPS, OP_KEYS, Reply
from yahtzee_oracle.protocol.oracle import moves_of
from yahtzee_oracle.records import Record, Step
from yahtzee_oracle.replay.audit import Audit, Slip, audit, bonuses_paid, box_points


def findings_of(audited: Audit, record: Record) -> list[tuple[int, Finding]]:
    """Each finding, with its line."""
    if not audited.slips:
        return []
    judge = _Judge(audited.machine, record)
    ours = {slip.line for slip in audited.slips}
    others = list(_wrong_lines(house_rules(audited.machine.spec), record))
    found = []
    for slip in audited.slips:
        variant = next((v for v, lines in others if lines <= ours - {slip.line}), None)
        if finding := judge.finding(slip, variant):
            found.append((slip.line, replace(finding, explained_by=variant and variant.citation)))
    return found


def rule_sets_followed(record: Record) -> list[str]:
    followed = _wrong_lines(shipped_rule_sets(), record)
    return [variant.citation.name for variant, lines in followed if not lines]


def first_foreign_step(spec: Spec, record: Record) -> Step | None:
    """A step with a box or of a level that the rule set does not have."""
    ops = {op for level in (Level.SCORE, *spec.levels) for op in LEVEL_OPS[str(level)]}
    for step in record.steps:
        op = step.request["op"]
        if op not in ops or ("box" in OP_KEYS[op] and step.request["box"] not in spec.boxes):
            return step
    return None


def _wrong_lines(variants: Iterable[Variant], record: Record) -> Iterator[tuple[Variant, set[int]]]:
    for variant in variants:
        if not first_foreign_step(variant.machine.spec, record):
            yield variant, {slip.line for slip in audit(variant.machine, record).slips}


class _Judge:
    """Takes the slips in order, as wrong points in a box may bring on a bonus, or hold it back."""

    def __init__(self, machine: Machine, record: Record) -> None:
        self._machine, self._record = machine, record
        self._box_errors: dict[tuple[Dice, int], int] = {}
        self._wrong_boxes: list[int] = []
        self._accounted = 0
        """What those boxes, and the bonuses that follow from them, have added to the total."""
        self._blame = Blame(machine, lambda _, *entry: self._box_errors.get(entry, 0))

    def finding(self, slip: Slip, house_rule: Variant | None) -> Finding | None:
        """None for a slip that only follows from an earlier one."""
        machine, played = self._machine, slip.played
        if slip.key == "ok":
            moves = moves_of(machine, played.before, played.step.request)
            if guard := machine.refusal(played.before, moves[0]):
                return Finding(Citation.of(guard.rule), slip.steps, {"ok": False}, {"ok": True})
            note = "A turn is under way, so `choose` must end it before any `enter`."
            rule = Citation.of(machine.spec.rules["choose"])
            return Finding(rule, slip.steps, {"ok": False}, {"ok": True}, notes=(note,))
        name = self._rule_of(slip, house_rule)
        if name is None:
            return None
        right = machine.observe(played.after, "total")
        expected: Reply = {slip.key: right if slip.key == "total" else box_points(machine, played)}
        rule = Citation.of(machine.spec.rules[name])
        return Finding(rule, slip.steps, expected, {slip.key: slip.stated}, notes=_notes(slip))

    def _rule_of(self, slip: Slip, house_rule: Variant | None) -> str | None:
        machine, step = self._machine, slip.played.step
        if slip.since is not None or slip.line != step.line:
            # No single turn is to blame, but the amount may be that of a bonus.
            paid = bonuses_paid(machine, slip.game)
            return next((name for name, gain in paid.items() if gain == -slip.error), "total")
        dice, box = self._entry(slip)
        rivals = [machine, house_rule.machine] if house_rule else []
        if len({each.definition("points")(each.start, dice, box) for each in rivals}) > 1:
            return self._wrong_box(slip)
        suspects = self._suspects(slip)
        if not suspects:
            self._accounted += slip.error
            return None
        if suspects[0].rank < Rank.IN_PLAY and suspects[0].rank != Rank.BOX:
            return suspects[0].rule
        name = next((s.rule for s in suspects if s.rank == Rank.IN_PLAY), "total")
        if slip.key == "total" and step.points is not None:
            return name if name in machine.spec.bonus_parts else "total"
        if slip.key == "total" and self._comes_right(slip):
            return "total"
        return self._wrong_box(slip) if name == "total" else name

    def _entry(self, slip: Slip) -> tuple[Dice, int]:
        request = slip.played.step.request
        return tuple(request["dice"]), self._machine.spec.boxes.index(request["box"])

    def _wrong_box(self, slip: Slip) -> str:
        dice, box = self._entry(slip)
        self._box_errors[dice, box] = slip.error
        self._wrong_boxes.append(slip.at)
        self._accounted += slip.error
        return self._machine.spec.boxes[box]

    def _suspects(self, slip: Slip) -> list[Suspect]:
        """The check's own blame, for a target that shows the sheet's totals."""
        machine, game = self._machine, slip.game[: slip.at + 1]
        case = Case(Level.CARD, slip.steps, [played.reply for played in game], {})
        total = machine.observe(slip.played.after, "total") + slip.carried + slip.error
        replies: list[Reply] = [*case.expected[:-1], {"ok": True, "total": total}]
        alone = Mismatch(case, slip.at, replies, ("total",), {"total": slip.carried})
        if self._wrong_boxes and slip.carried == self._accounted:
            return self._blame.suspects(replace(alone, earlier=tuple(self._wrong_boxes)))
        # With no earlier mistake to account for, there is always a suspect.
        afresh = [*replies[:-1], {"ok": True, "total": total - slip.carried}]
        return self._blame.suspects(Mismatch(case, slip.at, afresh, ("total",)))

    def _comes_right(self, slip: Slip) -> bool:
        """Whether the next total goes on as if this one had been right."""
        later = [(played.step.total, played.after) for played in slip.game[slip.at + 1 :]]
        later.append((self._record.final_total, slip.game[-1].after))
        errors = (n - self._machine.observe(after, "total") for n, after in later if n is not None)
        return next(errors, None) == slip.carried


def _notes(slip: Slip) -> tuple[str, ...]:
    notes = []
    if slip.carried and slip.key == "total":
        notes.append(f"Earlier lines put the total out by {slip.carried:+}; {slip.error:+} is new.")
    if slip.since is not None:
        first = slip.game[slip.since].step.line
        notes.append(f"The mistake may lie in any turn from line {first} on.")
    return tuple(notes)
