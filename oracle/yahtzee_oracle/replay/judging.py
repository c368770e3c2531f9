"""Names the rule that each slip of a game breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from yahtzee_oracle.check.diagnose.blame import rule_behind
from yahtzee_oracle.check.diagnose.readings import deciding_readings
from yahtzee_oracle.check.diagnose.variants import Variant, house_rules
from yahtzee_oracle.game.oracle import answer, bonuses_between, entry_arguments, points_of, refusal
from yahtzee_oracle.game.steps import Enter, Step
from yahtzee_oracle.language.tree import Call, Cases
from yahtzee_oracle.replay.audit import Audit, Outcome, Slip
from yahtzee_oracle.replay.sums import name_of, rule_of_sum, with_points
from yahtzee_oracle.reporting.finding import Citation, Finding

_LARGEST_BOX_ERROR = 100


def findings_of(audit: Audit) -> list[Finding]:
    if not audit.slips:
        return []
    judge, ours = _Judge(audit), {slip.line for slip in audit.slips}
    others = [
        (variant, lines)
        for variant in house_rules(audit.machine.spec)
        if any(_may_explain(variant, audit, slip) for slip in audit.slips)
        and (lines := {slip.line for slip in Audit(variant.machine, audit.game).slips}) <= ours
    ]
    found = []
    for slip in audit.slips:
        variant = next((variant for variant, lines in others if slip.line not in lines), None)
        if finding := judge.finding(slip, variant):
            spec, name = audit.machine.spec, finding.rule.name
            readings = deciding_readings(spec, name, finding.steps, finding.actual)
            explained_by = variant and variant.citation
            found.append(
                replace(finding, readings=readings, explained_by=explained_by, sheet_line=slip.line)
            )
    return found


def _may_explain(variant: Variant, audit: Audit, slip: Slip) -> bool:
    """Spares playing the whole game under a house rule that leaves the slip's turn as it is."""
    ours, theirs, outcome = audit.machine, variant.machine, audit.outcomes[slip.at]
    if (
        slip.row
        or slip.since is not None
        or outcome.stated.turn.throws
        or theirs.start != ours.start
    ):
        return True
    before, step = outcome.before, outcome.step
    return answer(theirs, before, step) != answer(ours, before, step)


class _Judge:
    """Takes the slips in order, as wrong points in a box may bring on a bonus, or hold it back."""

    def __init__(self, audit: Audit) -> None:
        self._audit, self._machine, self._spec = audit, audit.machine, audit.machine.spec
        self._written: dict[int, int] = {}
        """The points of the boxes that were found wrong."""
        self._accounted = 0
        """What those boxes, and the bonuses that follow from them, have added to the total."""

    def finding(self, slip: Slip, house_rule: Variant | None) -> Finding | None:
        """None for a slip that only follows from an earlier one."""
        machine, outcome = self._machine, self._audit.outcomes[slip.at]
        if slip.tried:
            return self._of_a_move(slip, outcome)
        steps = self._audit.steps[: outcome.steps]
        if slip.key == "sum":
            assert slip.row
            kind, key = slip.row.kind, name_of(slip.row.kind)
            right = slip.stated - slip.error
            rule = self._cite(rule_of_sum(machine, kind, outcome.after, slip.stated))
            return Finding(rule, steps, {key: right}, {key: slip.stated})
        assert isinstance(outcome.step, Enter)
        name = self._rule_of(slip, outcome, outcome.step, house_rule)
        if name is None:
            return None
        right = machine.observe(outcome.after, "total")
        right = right if slip.key == "total" else points_of(machine, outcome.before, outcome.step)
        notes = tuple(self._notes(slip))
        return Finding(
            self._cite(name), steps, {slip.key: right}, {slip.key: slip.stated}, notes=notes
        )

    def _cite(self, name: str) -> Citation:
        return Citation.of(self._spec.rules[name])

    def _of_a_move(self, slip: Slip, outcome: Outcome) -> Finding:
        above = self._audit.outcomes[slip.at - 1].steps if slip.at else 0
        steps: Sequence[Step] = [*self._audit.steps[:above], *slip.tried]
        position = outcome.before
        for step in slip.tried[:-1]:
            position = answer(self._machine, position, step)[1]
        if slip.key == "dice":
            right = self._machine.observe(answer(self._machine, position, steps[-1])[1], "dice")
            return Finding(
                self._cite("roll"), steps, {"dice": list(right)}, {"dice": list(slip.shown)}
            )
        if guard := refusal(self._machine, position, steps[-1]):
            return Finding(Citation.of(guard.rule), steps, {"ok": False}, {"ok": True})
        note = "A turn is under way, so `choose` must end it before any `enter`."
        return Finding(self._cite("choose"), steps, {"ok": False}, {"ok": True}, notes=(note,))

    def _rule_of(
        self, slip: Slip, outcome: Outcome, entry: Enter, house_rule: Variant | None
    ) -> str | None:
        machine, error = self._machine, slip.error
        if slip.key == "total":
            accounted, self._accounted = self._accounted, self._knock_on(outcome)
            if not (error := error - (self._accounted - accounted)):
                return None
        if slip.since is not None or slip.row:
            # No single turn is to blame, but the amount may be that of a bonus.
            paid = bonuses_between(machine, machine.start, outcome.after)
            return next((name for name, gain in paid.items() if gain == -error), "total")
        rivals = [machine, house_rule.machine] if house_rule else []
        if len({points_of(each, each.start, entry) for each in rivals}) > 1:
            return self._wrong_box(slip, outcome, entry, error)
        before = with_points(machine, outcome.before, self._written)
        if exact := rule_behind(machine, before, entry, error):
            return exact
        gains = bonuses_between(machine, outcome.before, outcome.after)
        name = next(iter(gains), None) or self._special_points(outcome, entry)
        if slip.key == "total" and outcome.stated.points:
            return name if name in gains else "total"
        if slip.key == "total" and self._comes_right(slip):
            return "total"
        return name or self._wrong_box(slip, outcome, entry, error)

    def _knock_on(self, outcome: Outcome, more: dict[int, int] | None = None) -> int:
        """What the wrong boxes have added to the total by the end of this turn."""
        written = with_points(self._machine, outcome.after, self._written | (more or {}))
        added: int = self._machine.observe(written, "total")
        return added - self._machine.observe(outcome.after, "total")  # type: ignore[no-any-return]

    def _wrong_box(self, slip: Slip, outcome: Outcome, entry: Enter, error: int) -> str:
        box = self._spec.boxes.index(entry.box)
        right = points_of(self._machine, outcome.before, entry)
        if slip.key == "points":
            self._written[box] = right + error
            self._accounted += error
            return entry.box
        # The wrong points may have tipped a bonus in this very turn.
        errors = (error, *sorted(range(-right, _LARGEST_BOX_ERROR), key=abs))
        self._accounted += error
        fitting = (
            e for e in errors if self._knock_on(outcome, {box: right + e}) == self._accounted
        )
        self._written[box] = right + next(fitting, error)
        self._accounted = self._knock_on(outcome)
        return entry.box

    def _special_points(self, outcome: Outcome, entry: Enter) -> str | None:
        """The rule that gives these dice their points, if it is not the box's own."""
        points, arguments = self._spec.definitions["points"], entry_arguments(self._spec, entry)
        for test, value in points.body.arms if isinstance(points.body, Cases) else ():
            if self._machine.function(test, points.parameters)(outcome.before, *arguments):
                takes_dice = any(child.type == self._spec.dice.type for child in value.children)
                giver = value.definition if isinstance(value, Call) and takes_dice else points
                return giver.rule.name
        return None

    def _comes_right(self, slip: Slip) -> bool:
        """Whether the next total goes on as if this one had been right."""
        audit = self._audit
        later = (audit.outcomes[at] for at in range(slip.at + 1, len(audit.outcomes)))
        following = next((outcome for outcome in later if outcome.stated.totals), None)
        if following:
            stated, position = following.stated.totals[0], following.after
        elif finals := [row.value for row in audit.game.sums if row.kind == "total"]:
            stated, position = finals[0], audit.end
        else:
            return False
        return bool(stated - self._machine.observe(position, "total") == slip.carried)

    def _notes(self, slip: Slip) -> Iterator[str]:
        if slip.carried and slip.key == "total":
            yield f"Earlier lines put the total out by {slip.carried:+}; {slip.error:+} is new."
        if slip.since is not None:
            first = self._audit.outcomes[slip.since].stated.turn.line
            yield f"The mistake may lie in any turn from line {first} on."
