"""The ways to ask a card that has just been filled for its total."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import IT
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.places import Place
from yahtzee_oracle.targets.binding.search.trials import Trials

_MOST_HOLDERS = 6
_WAYS_TO_CALL = 6


class Totals:
    def __init__(self, trials: Trials, callees: list[Callee]) -> None:
        self._trials, self._bench, self._callees = trials, trials.bench, callees
        self._suggests = trials.bench.question.suggests

    def ways(self, roots: list[Place], entry: Place) -> Iterator[tuple[list[str], bool]]:
        """Statements that end in the total, and whether their name leaves no doubt of that.

        `roots` are the variables of the card, and `entry` is where one box's points were written.
        """
        suggests = self._suggests
        calls = list(self._calls(self._holders(roots, entry), entry))
        named = [*calls, *self._variables(roots[0], entry)]
        totals = [
            (name, text)
            for name, text in dict.fromkeys(named)
            if text and suggests(name, "total") and not suggests(name, "part")
            if suggests(name, "whole") or not self._bench.question.box_in(name)
        ]
        # Some cards add their bonus, or work their total out, only when they are told to.
        steps = [(n, t) for n, t in calls if t.endswith(")") and not self._bench.question.box_in(n)]
        ways = [[total] for total in totals]
        ways += [[step, total] for step in steps for total in totals if step != total]
        for way in sorted(ways, key=self._vague_names):
            (name, text), is_alone = way[-1], len(way) == 1
            yield (
                [text for _, text in way],
                is_alone and text[-1] == ")" and suggests(name, "whole"),
            )

    def _vague_names(self, way: list[tuple[str, str]]) -> int:
        """`score` may be anything, while `total` and `bonus` say what they are for."""
        return sum(not (self._suggests(n, "whole") or self._suggests(n, "bonus")) for n, _ in way)

    def _holders(self, roots: list[Place], entry: Place) -> dict[str, object]:
        """The card, all that lies between it and that entry, and its other parts."""
        bench = self._bench
        parts = places.parts_of(bench, places.read(bench, roots[0]))
        inner = (entry[:length] for length in range(len(roots[0]), len(entry)))
        found: dict[int, tuple[str, object]] = {}
        for place in (*roots, *inner, *((*roots[0], key) for key, _ in parts)):
            text, value = places.text_of(bench, place), places.read(bench, place)
            is_near = place in roots or place == entry[: len(place)]
            if text and (is_near or isinstance(value, dict) or bench.is_own(type(value))):
                found.setdefault(id(value), (text, value))
        return dict(islice(found.values(), _MOST_HOLDERS))

    def _calls(self, holders: dict[str, object], entry: Place) -> Iterator[tuple[str, str]]:
        keys = (key for key in entry[1:-1] if not isinstance(key, places.Attribute))
        players = list(filter(None, map(self._bench.text_of, keys)))
        for callee in self._callees:
            name = callee.text.rpartition(".")[2]
            if callee.tokens or not any(self._suggests(name, each) for each in ("total", "bonus")):
                continue
            needs = [each.name for each in callee.parameters or [] if each.default is each.empty]
            # A card that is given for a flag, such as `with_bonus`, would pass for true.
            are_cards = [len(needs) == 1 or self._suggests(each, "card") for each in needs]
            options = [
                players * self._may_be_a_player(each) + list(holders) * is_card
                for each, is_card in zip(needs, are_cards)
            ]
            owners = [text for text, value in holders.items() if type(value) is callee.kind]
            for owner in owners if callee.kind else [""]:
                for arguments in islice(product(*options), _WAYS_TO_CALL):
                    given = f"({', '.join(arguments)})" * (callee.parameters is not None)
                    yield name, callee.text.replace(IT, owner) + given

    def _may_be_a_player(self, parameter: str) -> bool:
        return len(parameter) == 1 or self._suggests(parameter, "person")

    def _variables(self, card: Place, entry: Place) -> Iterator[tuple[str, str]]:
        bench = self._bench
        for place in places.leaves(
            bench, [card, *self._trials.caller.globals_of(bench.source.units)]
        ):
            if len(place) < 4 or place[:-1] == entry[: len(place) - 1]:
                yield places.name_of(place[-1]), places.text_of(bench, place)
