"""Orders the lines that failing cases run, the likeliest first."""

from collections.abc import Collection, Sequence

from yahtzee_oracle.check.lines.source import MOST_WORDS, Line, function_of, mentions, table_rows
from yahtzee_oracle.check.lines.tracing import Trace

# A line goes with failing if this much more of the failing cases run it than of the passing ones.
_CLEAR_CONTRAST = 0.5


def rank_for_box(
    failing: Sequence[Trace],
    other_dice: Sequence[Trace],
    other_boxes: Sequence[Trace],
    accused: Collection[str],
    words: Collection[str],
) -> list[Line]:
    """First come the lines that the fewest sound boxes run."""
    contrast = _contrast(failing, other_dice)
    users = {line: {t.box for t in other_boxes if line in t.lines} for line in contrast}
    sound = {line: len(boxes - set(accused)) for line, boxes in users.items()}
    deciding = _deciding_lines([*failing, *other_dice])
    answering = _answering_functions([*failing, *other_dice], other_boxes)

    def clues(line: Line) -> float:
        """For a program that works out every box at once, and so runs the same lines for all."""
        if not sound[line]:
            return 0
        return mentions(line, words) + (line in deciding) + 2 * (function_of(line) in answering)

    def rank(line: Line) -> tuple[float, ...]:
        shared_with_a_faulty_box = bool(users[line]) and not sound[line]
        weak = shared_with_a_faulty_box and contrast[line] < _CLEAR_CONTRAST
        return sound[line], weak, -clues(line), -contrast[line]

    # A line that is not this box's own is worth showing only if something else speaks for it.
    every_box = len({trace.box for trace in other_boxes} - set(accused)) or None
    fewest = min(sound.values(), default=0)
    ranked = [
        line
        for line in sorted(contrast, key=rank)
        if contrast[line] >= _CLEAR_CONTRAST
        or (sound[line] == fewest and (fewest != every_box or clues(line)))
    ]
    if fewest and not any(mentions(line, words) > MOST_WORDS for line in ranked):
        # With no code of its own, the box may be a row of a table that was made at the start.
        return [*table_rows({file for file, _ in contrast}, words)[:2], *ranked]
    return ranked


def rank_for_rule(
    failing: Sequence[Trace], others: Sequence[Trace], words: Collection[str]
) -> list[Line]:
    """For a bonus, the total or the turn: lines that name the rule, or that go with failing."""
    compared = any(trace.is_right for trace in others)
    score = {
        line: mentions(line, words) + (contrast if compared and contrast >= _CLEAR_CONTRAST else 0)
        for line, contrast in _contrast(failing, others).items()
    }
    return sorted((line for line in score if score[line]), key=lambda line: -score[line])


def _contrast(failing: Sequence[Trace], others: Sequence[Trace]) -> dict[Line, float]:
    """The share of failing cases that run each line, less that of passing ones.

    Later lines come first, so that a tie goes to the line nearest the result.
    """
    passing = [set(trace.lines) for trace in others if trace.is_right]
    return {
        line: sum(line in trace.lines for trace in failing) / len(failing)
        - sum(line in lines for lines in passing) / (len(passing) or 1)
        for line in dict.fromkeys(line for trace in failing for line in reversed(trace.lines))
    }


def _deciding_lines(traces: Sequence[Trace]) -> set[Line]:
    """The lines that run exactly when the box pays, each with the test that leads to it."""
    paying = [trace.lines for trace in traces if trace.pays]
    others = [trace.lines for trace in traces if trace.pays is False]
    if not paying or not others:
        return set()
    found = set(paying[0]).intersection(*paying).difference(*others)
    return found | {paying[0][paying[0].index(line) - 1] for line in found}


def _answering_functions(traces: Sequence[Trace], other_boxes: Sequence[Trace]) -> set[object]:
    """The functions that always return this box's points, and do not always return another's."""

    def always(some: Sequence[Trace]) -> set[object]:
        found: list[set[object]] = [set(map(function_of, trace.returning)) for trace in some]
        return set.intersection(*found) if found else set()

    return always(traces) - always(other_boxes)
