"""Finds a card that can be filled box by box, and its total."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, permutations

from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.targets.binding.search import bonuses, places
from yahtzee_oracle.targets.binding.search.arguments import IT
from yahtzee_oracle.targets.binding.search.choice import Choice
from yahtzee_oracle.targets.binding.search.columns import RESULT, cell, points_in, with_token
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.question import Answer, CardCode, SampleGame
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.totals import Totals
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import FAILED, RESET

_FILLINGS = 8
_TOTALS = 24


@dataclass
class _Filling:
    """A way to make a card and to put points on it."""

    new: list[str]
    enter: dict[str, list[str]]
    root: places.Place
    entry: places.Place = ()
    """Where one of the boxes has its points, if that is known."""
    is_ours: bool = False
    """Whether we write the points ourselves, for want of a function that does."""

    @property
    def variables(self) -> list[str]:
        """Those that `new` makes."""
        names = (line.partition(" = ")[0] for line in self.new)
        return list(dict.fromkeys(filter(str.isidentifier, names)))


@dataclass
class _Total:
    lines: list[str]
    extras: list[int]
    """For each sample game, what it gives beyond the boxes' points."""
    run: set[Unit]
    is_wrong: bool = False


def find_card(trials: Trials, choice: Choice, order: list[str], answer: Answer) -> None:
    finder = _Finder(trials, choice, order, answer)
    answer.no_card = "none was found that can be filled and then asked for its total"
    for filling in islice(finder.fillings(), _FILLINGS) if finder.sums else []:
        if total := finder.total(filling):
            answer.card, answer.no_card = finder.describe(filling, total), ""
            return


class _Finder:
    def __init__(self, trials: Trials, choice: Choice, order: list[str], answer: Answer) -> None:
        self._trials, self._bench, self._choice = trials, trials.bench, choice
        self._order, self._scoring = order, answer.boxes
        self._games = choice.rules.games
        self._callees = [*trials.callees.functions(), *trials.callees.methods()]
        self._totals = Totals(trials, self._callees)
        self._points = [[self._score(*turn) for turn in game.turns] for game in self._games]
        self.sums = [sum(points) for points in self._points]

    def _score(self, dice: list[int], box: str) -> int:
        self._bench.start(dice, in_order=False)
        return points_in(self._bench.then(self._scoring[box]))

    def fillings(self) -> Iterator[_Filling]:
        yield from self._by_scorers()
        yield from self._by_recording()

    def _by_scorers(self) -> Iterator[_Filling]:
        """Calls that take the dice and write the points."""
        chosen = self._choice.boxes
        writers = [
            each
            for each in self._choice.candidates
            if each.column.place[0] != RESULT[0]
            and not each.gate
            and each.column.values == chosen[each.box].column.values
        ]
        # Another version of the game in the same folder may score alike, and yet not the same.
        writers = [each for each in writers if self._share_code(each, chosen[each.box])]
        writers.sort(key=lambda each: (each is not chosen[each.box], -each.coverage))
        for call, root in dict.fromkeys(
            (c.column.call, self._root(c.column.place)) for c in writers
        ):
            enter: dict[str, list[str]] = {}
            entry: places.Place = ()
            for each in sorted(writers, key=lambda each: each.column.call is not call):
                other = each.column.call
                if other.make == call.make and self._root(each.column.place) == root:
                    lines = [
                        with_token(line, each.column.token) for line in (*other.steps, other.text)
                    ]
                    enter.setdefault(each.box, self._order + lines)
                    entry = entry or each.column.place
            if len(enter) == len(chosen):
                yield _Filling(list(call.make), enter, root, entry)

    def _share_code(self, writer: Candidate, scorer: Candidate) -> bool:
        run = [
            each.column.units_run(self._bench, self._bench.question.rolls[:1])
            for each in (writer, scorer)
        ]
        return writer is scorer or bool(run[0] & run[1])

    def _root(self, place: places.Place) -> places.Place:
        """A variable, or a module's global variable."""
        return place[:2] if place[0] in self._bench.modules else place[:1]

    def _by_recording(self) -> Iterator[_Filling]:
        """The points are worked out first, and then written down."""
        bench, chosen = self._bench, self._choice.boxes
        if any(each.column.place[0] != RESULT[0] for each in chosen.values()):
            return
        ours = []
        for option in self._trials.values.objects:
            new = list(option.replaced(IT, "card").make)
            bench.value([*new, "card"])
            keys = {
                box: place
                for place in reversed(places.leaves(bench, [("card",)]))
                if (box := bench.question.box_in(places.name_of(place[-1]), self._choice.rules))
            }
            entry = next(iter(keys.values()), ())
            kind = type(bench.scope.get("card"))
            tokens = [
                {box: each.column.token and each.column.token.text for box, each in chosen.items()}
            ]
            tokens.insert(0, {box: bench.text_of(place[-1]) for box, place in keys.items()})
            for template in self._recorders(kind):
                for texts in tokens:
                    if all(texts.get(box) for box in chosen):
                        calls = {box: template.format(box=texts[box]) for box in chosen}
                        yield _Filling(new, self._after_scoring(calls), ("card",), entry)
            if len(keys) == len(chosen):
                writes = {
                    box: f"{places.text_of(bench, place)} = earned" for box, place in keys.items()
                }
                ours.append(
                    _Filling(new, self._after_scoring(writes), ("card",), entry, is_ours=True)
                )
        yield from ours

    def _after_scoring(self, last: dict[str, str]) -> dict[str, list[str]]:
        return {
            box: [
                *(line for line in lines[:-1] if line != RESET),
                f"earned = points(lambda: {lines[-1]})",
                last[box],
            ]
            for box, lines in self._scoring.items()
        }

    def _recorders(self, kind: type) -> Iterator[str]:
        suggests = self._bench.question.suggests
        for callee in self._callees:
            names = [each.name for each in callee.parameters or [] if each.default is each.empty]
            given = ["{box}", "earned"] if callee.kind is kind else ["card", "{box}", "earned"]
            if callee.kind in (kind, None) and len(names) == len(given):
                topics = {"{box}": "box", "earned": "points", "card": "card"}
                for order in permutations(given):
                    if all(suggests(name, topics[each]) for name, each in zip(names, order)):
                        yield f"{callee.text.replace(IT, 'card')}({', '.join(order)})"

    def _begin(self, filling: _Filling) -> bool:
        self._bench.start([])
        return not self._bench.run(tuple(filling.new))

    def _enter(self, filling: _Filling, dice: list[int], box: str) -> BaseException | None:
        self._bench.scope.update(dice=list(dice), result=None)
        *first, last = filling.enter[box]
        return self._bench.run((*first, last if filling.is_ours else f"result = {last}"))

    def _play(self, filling: _Filling, game: SampleGame) -> bool:
        """Whether the card takes every entry. Some take a zero only by another call."""
        return self._begin(filling) and not any(
            self._enter(filling, *turn) or self._bench.scope["result"] is False
            for turn in game.turns
        )

    def total(self, filling: _Filling) -> _Total | None:
        if not self._play(filling, self._games[0]):
            return None
        found, roots = [], [filling.root, *((name,) for name in filling.variables)]
        for lines, is_sure in list(islice(self._totals.ways(roots, filling.entry), _TOTALS)):
            total = self._measure(filling, lines)
            if total and (not total.extras[0] or (is_sure and self._explain(total))):
                found.append(total)
        live = self._bench.source.live
        # The one that runs most of the program's code, but no step that adds nothing.
        return max(
            found,
            default=None,
            key=lambda each: (
                each.run <= live,
                sum(map(bool, each.extras)),
                -len(each.lines),
                len(each.run),
            ),
        )

    def _explain(self, total: _Total) -> bool:
        """A wrong total is still the total, if it plainly omits a box or counts a row twice."""
        boxes = list(self._choice.rules.points)
        slips = [(-1, [box]) for box in boxes]
        slips += [(1, boxes[start:end]) for end in range(len(boxes) + 1) for start in range(end)]
        for sign, slipped in slips:
            errors = [
                sign * sum(earned for (_, box), earned in zip(game.turns, points) if box in slipped)
                for game, points in zip(self._games, self._points)
            ]
            rests = [extra - error for extra, error in zip(total.extras, errors)]
            if all(rest in (0, game.bonuses[-1]) for rest, game in zip(rests, self._games)):
                total.extras, total.is_wrong = rests, True
                return True
        return False

    def _measure(self, filling: _Filling, lines: list[str]) -> _Total | None:
        extras, codes = [], set()
        for game, due in zip(self._games, self.sums):
            sys.setprofile(lambda frame, event, _: codes.add(frame.f_code))
            try:
                value = self._bench.then(lines) if self._play(filling, game) else FAILED
            finally:
                sys.setprofile(None)
            if type(cell(value)) is not int or not cell(value):
                return None
            extras.append(cell(value) - due)
        return _Total(
            lines, extras, {u for code in codes if (u := self._bench.source.unit_of(code))}
        )

    def describe(self, filling: _Filling, total: _Total) -> CardCode:
        bench = self._bench
        self._play(filling, self._games[-1])
        new = [RESET] * bench.program.has_changed() + filling.new
        rules, amounts = self._choice.rules, [game.bonuses[-1] for game in self._games[1:]]
        return CardCode(
            new,
            filling.variables,
            filling.enter,
            total.lines,
            running_total=not total.is_wrong and self._keeps_up(filling, total),
            pays=[extra > 0 for extra in total.extras[1:]],
            elsewhere=[bonuses.unused_bonus_code(bench, total.run, each) for each in amounts],
            last_bonus_code=bonuses.last_bonus_code(bench, rules, total.run) if amounts else "",
            joker_elsewhere=bonuses.joker_code(bench, rules, total.run),
            refuses=self._refuses(filling),
        )

    def _keeps_up(self, filling: _Filling, total: _Total) -> bool:
        """Whether the total can be asked for after every turn. Some add bonuses only at the end."""
        for game, points, extra in zip(self._games, self._points, total.extras):
            self._begin(filling)
            for turn, (dice, box) in enumerate(game.turns):
                self._enter(filling, dice, box)
                due = sum(points[: turn + 1]) + (extra if game.bonuses[turn] else 0)
                if len(total.lines) > 1 or cell(self._bench.then(total.lines)) != due:
                    return False
        return True

    def _refuses(self, filling: _Filling) -> bool:
        """Whether the card itself turns down a second entry in a box."""
        self._play(filling, self._games[0])
        error = self._enter(filling, *self._games[0].turns[0])
        return is_deliberate(error) if error else self._bench.scope["result"] is False
