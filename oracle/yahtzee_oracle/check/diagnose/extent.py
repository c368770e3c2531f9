"""Says in words which rolls or cards a fault spoils."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import empty_card_points
from yahtzee_oracle.check.diagnose.model import Mismatch
from yahtzee_oracle.game.oracle import answer
from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.protocol.requests import in_words
from yahtzee_oracle.reporting.layout import counted, listed
from yahtzee_oracle.reporting.narration import faces

FEW = 3
# With fewer cases than these, what they have in common may be chance.
ENOUGH_CASES = 6


def pattern(dice: Dice) -> tuple[int, ...]:
    """How many dice are alike, such as (4, 1)."""
    return tuple(sorted(Counter(dice).values(), reverse=True))


def pattern_in_words(counts: tuple[int, ...]) -> str:
    pairs, singles = counts.count(2), counts.count(1)
    if singles == len(counts):
        return "all faces different"
    parts = [f"{in_words(count)} alike" for count in counts if count > 2]
    parts += [f"{in_words(pairs)} pairs" if pairs > 1 else "a pair"] * bool(pairs)
    parts += [f"{in_words(singles)} other{'s' * (singles > 1)}"] * bool(singles)
    return listed(parts)


def of_rolls(machine: Machine, box: str, wrong: Collection[Dice], tried: Collection[Dice]) -> str:
    """What follows "Wrong". The dice of `wrong` and `tried` are in the order that was sent."""
    dice = machine.spec.dice
    wrong_sorted, tried_sorted = _sorted(wrong), _sorted([*tried, *wrong])
    if len(tried) == len(dice.faces) ** dice.count:
        count = f"{len(wrong):,} of {len(tried):,} rolls"
        is_by_order = sum(tuple(sorted(roll)) in wrong_sorted for roll in tried) > len(wrong)
    else:
        count = f"{len(wrong_sorted):,} of the {counted(len(tried_sorted), 'unordered roll')} sent"
        is_by_order = False
    if is_by_order and len(wrong) <= FEW:
        return f"for {count}: {listed(map(faces, sorted(wrong)))}, in just that order."
    which = _which_rolls(machine, box, wrong_sorted, tried_sorted)
    return f"for {count}: {which}{', but only in some orders' * is_by_order}."


def _sorted(rolls: Collection[Dice]) -> set[Dice]:
    return {tuple(sorted(roll)) for roll in rolls}


def _which_rolls(machine: Machine, box: str, wrong: set[Dice], tried: set[Dice]) -> str:
    if wrong == tried:
        return "all of them"
    patterns = Counter(map(pattern, wrong))
    whole = [p for p in sorted(patterns) if patterns[p] == sum(pattern(r) == p for r in tried)]
    if len(whole) == len(patterns) <= FEW:
        return "those with " + ", or with ".join(map(pattern_in_words, whole))
    if len(wrong) <= 2 * FEW:
        return listed(map(faces, sorted(wrong)))
    kinds = {words: set(filter(test, tried)) for words, test in _kinds_of_roll(machine, box, tried)}
    around = {words: rolls for words, rolls in kinds.items() if wrong <= rolls}
    around |= {f"{a} and {b}": around[a] & around[b] for a, b in combinations(around, 2)}
    words = min(around, key=lambda words: len(around[words]), default="")
    if words and around[words] == wrong:
        return f"those that {words}"
    if words and len(around[words]) < len(tried):
        return f"some of those that {words}"
    return f"most often those with {pattern_in_words(patterns.most_common(1)[0][0])}"


def _kinds_of_roll(
    machine: Machine, box: str, rolls: set[Dice]
) -> Iterator[tuple[str, Callable[[Dice], bool]]]:
    """Each completes "those that ..."."""
    worth, dice = empty_card_points(machine), machine.spec.dice
    yield "should earn points here", lambda roll: worth[box][roll] != 0
    yield "should earn nothing here", lambda roll: worth[box][roll] == 0
    for counts in sorted(set(map(pattern, rolls))):
        yield f"have {pattern_in_words(counts)}", _where(pattern, {counts})
    for count in range(2, dice.count):
        alike = range(count, dice.count + 1)
        yield f"have at least {in_words(count)} alike", _where(lambda r: pattern(r)[0], alike)
    for face in dice.faces:
        yield f"show a {face}", _where(lambda roll, face=face: face in roll, {True})  # type: ignore[misc]
        yield f"show no {face}", _where(lambda roll, face=face: face in roll, {False})  # type: ignore[misc]
    for other, points in worth.items():
        paying = {roll for roll in rolls if points[roll]}
        yield f"earn points in {other}", paying.__contains__


def _where(feature: Callable[[Dice], object], among: Collection[object]) -> Callable[[Dice], bool]:
    return lambda roll: feature(roll) in among


def of_games(mismatches: Sequence[Mismatch], spoiled: int, played: int) -> str:
    """What the steps that go wrong have in common, in a sample of them."""
    count = f"Wrong in {spoiled:,} of the {counted(played, 'game')} played"
    if len(mismatches) < ENOUGH_CASES:
        return f"{count}."
    features = list(map(_features, mismatches))
    shared = []
    for name in features[0]:
        values = {each.get(name) for each in features}
        if None not in values and len(values) <= FEW and len(mismatches) >= 4 * len(values):
            shared.append(name.format(listed(sorted(values), "or")))  # type: ignore[type-var]
    return f"{count}, always when {listed(shared)}." if shared else f"{count}."


def _features(mismatch: Mismatch) -> Mapping[str, str | int]:
    """Phrases about the step, each with what fills its gap."""
    machine, before, entry = mismatch.model.machine, mismatch.before, mismatch.entry
    after = answer(machine, before, mismatch.step)[1]
    filled = dict(zip(machine.spec.boxes, machine.observe(before, "filled"), strict=True))
    found: dict[str, str | int] = {}
    if entry:
        found["the dice show {}"] = pattern_in_words(pattern(entry.dice))
        found["the box is {}"] = entry.box
    subtotals = [machine.observe(position, "upper_subtotal") for position in (before, after)]
    if subtotals[0] != subtotals[1]:
        found["the upper row comes to {}"] = subtotals[1]
    if bonuses := machine.observe(before, "bonuses"):
        found["the bonuses so far are {}"] = bonuses
    if "throws" in machine.spec.observed and not entry:
        found["the throws made in the turn are {}"] = machine.observe(before, "throws")
    if sum(filled.values()) > len(filled) - FEW:
        found["the boxes filled are {}"] = sum(filled.values())
    else:
        found |= {f"{box} is filled": box for box, is_filled in filled.items() if is_filled}
    return found
