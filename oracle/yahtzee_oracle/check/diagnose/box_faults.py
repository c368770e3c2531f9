"""Sorts the entries that get wrong points on an empty card by their cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import combinations, starmap
from typing import NamedTuple

from yahtzee_oracle.backends.edited import Edit
from yahtzee_oracle.check.diagnose.explanations import Explanation, Rank, explanations
from yahtzee_oracle.check.diagnose.model import Model
from yahtzee_oracle.check.diagnose.variants import variant_explanations
from yahtzee_oracle.game.steps import Dice, Enter
from yahtzee_oracle.language.tree import Call, Constant, Expr, Level, Operation, Spec, walk
from yahtzee_oracle.reporting.layout import listed

# So many boxes that go wrong alike are taken to share one piece of code.
MANY_BOXES = 3

Paid = dict[Enter, int]


class BoxFault(NamedTuple):
    paid: Paid
    """What the target pays for each of its entries."""
    explanations: Sequence[Explanation] = ()
    note: str = ""


class BoxFaults:
    """Each way of grouping takes what it explains. A box with more left is a fault of its own."""

    def __init__(self, model: Model, paid: Mapping[Enter, int]) -> None:
        self._model, self._spec = model, model.machine.spec
        self._left: dict[str, dict[Dice, int]] = {box: {} for box in self._spec.boxes}
        for entry, points in paid.items():
            self._left[entry.box][entry.dice] = points
        self._right = {box: model.function(box) for box in self._spec.boxes}
        self._paid = {box: _by_sorted_dice(rolls) for box, rolls in self._left.items()}

    def __iter__(self) -> Iterator[BoxFault]:
        yield from self._whatever_the_box()
        exact = self._exact_explanations()
        while shared := self._widest(exact):
            yield shared
        yield from self._mixed_up()
        singles = {box: self._explained_alone(box, exact) for box in self._wrong_boxes()}
        for boxes in self._gone_wrong_alike(singles):
            is_alone = len(boxes) == 1
            yield BoxFault(self._take(boxes), singles[boxes[0]] if is_alone else ())

    def _wrong_boxes(self) -> list[str]:
        return [box for box, rolls in self._left.items() if rolls]

    def _pays(self, box: str, roll: Dice) -> int:
        """What the target pays for a sorted roll, in most of its orders that go wrong."""
        return self._paid[box].get(roll, self._right[box](roll))

    def _take(
        self, boxes: Sequence[str], wanted: Callable[[str, Dice, int], bool] = lambda *_: True
    ) -> Paid:
        paid = {
            Enter(dice, box): points
            for box in boxes
            for dice, points in self._left[box].items()
            if wanted(box, dice, points)
        }
        for entry in paid:
            del self._left[entry.box][entry.dice]
        return paid

    def _whatever_the_box(self) -> Iterator[BoxFault]:
        """Rolls that earn the same in every box, and boxes that never pay."""
        boxes, rolls = self._spec.boxes, self._spec.dice.rolls
        if len(wrong := self._wrong_boxes()) < MANY_BOXES:
            return
        same = {roll for roll in rolls if len({self._pays(box, roll) for box in boxes}) == 1}
        same = {roll for roll in same if sum(roll in self._paid[box] for box in boxes) > 1}
        if any(self._pays(boxes[0], roll) for roll in same):
            note = (
                "These rolls earn the same in every box: look at what runs before the box counts."
            )
            yield BoxFault(self._take(wrong, lambda _, d, __: tuple(sorted(d)) in same), note=note)
        silent = [b for b in self._wrong_boxes() if not any(self._pays(b, roll) for roll in rolls)]
        if len(silent) >= MANY_BOXES:
            note = "These boxes never pay anything. Does the target know them by these names?"
            yield BoxFault(self._take(silent), note=note)

    def _exact_explanations(self) -> dict[Explanation, list[str]]:
        """Each edit that changes only what the target gets wrong, with the boxes that it mends."""
        found, wrong, spec = dict[Explanation, list[str]](), self._wrong_boxes(), self._spec
        uses = {box: rules_used(spec, box) for box in spec.boxes}
        for each in (*explanations(spec), *variant_explanations(spec, wrong)):
            boxes = [box for box in spec.boxes if uses[box].intersection(each.edit.rules)]
            if each.level == Level.SCORE and set(boxes) & set(wrong):
                mended = self._mended_by(self._model.edited(each.edit), boxes)
                found |= {each: mended} if mended else {}
        return found

    def _mended_by(self, edited: Model, boxes: list[str]) -> list[str]:
        mended, has_mended_whole = [], False
        for box in sorted(boxes, key=lambda box: len(self._paid[box])):
            theirs, right, paid = edited.function(box), self._right[box], self._paid[box]
            count = 0
            for roll in self._spec.dice.rolls:
                if roll in paid:
                    count += theirs(roll) == paid[roll]
                elif theirs(roll) != right(roll):
                    return []
            mended += [box] if count else []
            has_mended_whole |= 0 < count == len(paid)
        return [box for box in boxes if box in mended] if has_mended_whole else []

    def _widest(self, exact: dict[Explanation, list[str]]) -> BoxFault | None:
        """The edit of a shared rule that mends most boxes, if that is more than one."""
        usable = {each: boxes for each, boxes in exact.items() if all(map(self._left.get, boxes))}
        boxes = max(usable.values(), key=len, default=[])
        if len(boxes) < 2:
            return None
        ties = [each for each in usable if usable[each] == boxes]
        edited = self._model.edited(ties[0].edit)
        theirs = {box: edited.function(box) for box in boxes}
        for each in ties:
            del exact[each]
        paid = self._take(boxes, lambda box, dice, points: theirs[box](dice) == points)
        return BoxFault(paid, ties) if paid else None

    def _explained_alone(self, box: str, exact: dict[Explanation, list[str]]) -> list[Explanation]:
        found = []
        for each in (each for each, boxes in exact.items() if boxes == [box]):
            theirs = self._model.edited(each.edit).function(box)
            if all(theirs(dice) == points for dice, points in self._left[box].items()):
                found.append(each)
        return sorted(found, key=lambda each: each.rule != box)

    def _mixed_up(self) -> Iterator[BoxFault]:
        """Boxes that pay just what another box should."""
        rolls = self._spec.dice.rolls
        pairs = {
            box: other
            for box in self._wrong_boxes()
            for other, right in self._right.items()
            if all(self._pays(box, roll) == right(roll) for roll in rolls) and other != box
        }
        linked = [box for box, other in pairs.items() if other in pairs or box in pairs.values()]
        for boxes in filter(None, [linked, *([box] for box in pairs if box not in linked)]):
            note = listed(f"{box} pays what {pairs[box]} should" for box in boxes)
            yield BoxFault(self._take(boxes), note=f"Boxes are mixed up: {note}.")

    def _gone_wrong_alike(self, explained: Mapping[str, Sequence[Explanation]]) -> list[list[str]]:
        """Boxes whose rules differ only in their numbers, and that go wrong for as many rolls
        in the same way. With an edit of its own for each, it takes one more to rule out chance."""
        families: dict[Hashable, list[str]] = defaultdict(list)
        for box in explained:
            slips = {
                (self._right[box](d) == 0, points == 0) for d, points in self._left[box].items()
            }
            families[_shape(self._spec.definitions[box].body), frozenset(slips)].append(box)
        groups = []
        for boxes in families.values():
            counts = {len(self._paid[box]) for box in boxes}
            is_unexplained = not any(explained[box] for box in boxes)
            is_joined = len(counts) == 1 and len(boxes) + is_unexplained > MANY_BOXES
            is_joined |= len(boxes) > 1 and all(starmap(self._overlap, combinations(boxes, 2)))
            groups += [boxes] if is_joined else [[box] for box in boxes]
        return groups

    def _overlap(self, one: str, other: str) -> bool:
        """Whether both pay the same wrong points, where both should pay the same."""
        ours, theirs = self._paid[one], self._paid[other]
        both = [roll for roll in ours if ours[roll] == theirs.get(roll) and self._right[one](roll)]
        return 2 * len(both) > min(len(ours), len(theirs))


def tables(model: Model, paid: Mapping[Enter, int]) -> list[Explanation]:
    """The target's own points as an edit of the boxes, for the layers above to build on.

    A rule may ask what a box is worth at best. The target may have that right or wrong too.
    """
    by_box: dict[str, dict[Dice, int]] = defaultdict(dict)
    for entry, points in paid.items():
        by_box[entry.box][entry.dice] = points

    def function(box: str) -> Callable[[Dice], int]:
        own, right = by_box[box], model.function(box)
        return lambda dice: own[dice] if dice in own else right(dice)

    spec, boxes = model.machine.spec, {box: function(box) for box in by_box}
    unchanged = {
        name: model.function(name)
        for name, definition in spec.definitions.items()
        if definition.body.level == Level.SCORE and name not in spec.observed
        if all(parameter.type != spec.dice.type for parameter in definition.parameters)
    }
    edits = (Edit(functions=boxes), Edit(functions=unchanged | boxes))
    return [Explanation(next(iter(by_box)), Rank.TABLE, edit, Level.SCORE) for edit in edits]


def _by_sorted_dice(paid: Mapping[Dice, int]) -> dict[Dice, int]:
    counts = Counter((tuple(sorted(dice)), points) for dice, points in paid.items())
    return {roll: points for (roll, points), _ in reversed(counts.most_common())}


def rules_used(spec: Spec, name: str) -> set[str]:
    calls = (node for node in walk(spec.definitions[name].body) if isinstance(node, Call))
    return {name}.union(*(rules_used(spec, n) for n in {c.definition.rule.name for c in calls}))


def _shape(expr: Expr) -> Hashable:
    """Equal for two expressions that differ only in their numbers and factors."""
    parts = [child for child in expr.children if not isinstance(child, Constant)]
    if isinstance(expr, Operation) and expr.operator == "*" and len(parts) == 1:
        return _shape(parts[0])
    own = getattr(expr, "operator", None) or getattr(expr, "definition", None)
    return type(expr).__name__, own, tuple(map(_shape, parts))
