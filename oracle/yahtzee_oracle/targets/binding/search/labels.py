"""Which box a console game's menu offers each answer for."""

from __future__ import annotations

import re
from collections import Counter
from functools import partial

from yahtzee_oracle.programs.playing import Typed
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, is_most
from yahtzee_oracle.targets.binding.search.guesses import NAME
from yahtzee_oracle.targets.binding.search.move import ALIKE, MOST_SHARING, Move
from yahtzee_oracle.targets.binding.search.places import name_of
from yahtzee_oracle.targets.binding.search.question import Question, RuleSet

_ROWS = (
    re.compile(rf"(?<!\w)(\w{{1,2}})[^\w\n]+{NAME}"),
    re.compile(rf"(?<!\w)(\w{{1,3}})[^\w\n]*[^\w\s][^\w\n]*{NAME}"),
    re.compile(rf"(?<!\w)(?={NAME}[^\w\n]+(\w{{1,3}})(?!\w))"),
)
"""Ways to print a menu's row, such as `9 Full house`, `[fh] Full house` and `Full house (9)`."""
_Labels = dict[Typed, str]
_Likeness = dict[Move, dict[str, float]]
"""How well each move's points fit each box."""


class Labeller:
    def __init__(self, question: Question, rules: RuleSet) -> None:
        self._question, self._rules = question, rules

    def label(self, likeness: _Likeness, shown: str, understood: set[Typed]) -> None:
        """Labels each move by what is typed, by the menu that is shown, or by the row it fills."""
        moves = list(likeness)
        names = {e.choice: box for e in moves if (box := self.box_in(str(e.choice), 0))}
        rows, written = self._best_reading(likeness, shown), self._boxes_written(moves)
        # Other texts of the game name boxes too, such as the rows of its printed card.
        keys = {choice: box for choice, box in names.items() if choice in understood}
        for labels in filter(partial(self._fits_most, likeness), (keys, names, rows)):
            for move in (each for each in moves if each.choice in labels):
                move.label, move.is_listed = labels[move.choice], labels is rows
        if not any(move.label for move in moves) and self._fits_most(likeness, written):
            for move in moves:
                move.label = written.get(move.choice)
        _label_the_agreed(likeness, names, written)
        self._drop_the_misread(likeness)

    def box_in(self, name: str, most_other_words: int = 1) -> str | None:
        """A sentence may have a box's name in it by chance, as "Keep one die" does."""
        _, other_words = self._rules.split(name) or ("", ())
        box = self._question.box_in(name, self._rules)
        return box if len(other_words) <= most_other_words else None

    def _best_reading(self, likeness: _Likeness, shown: str) -> _Labels:
        readings = [self._rows(shown, row) for row in _ROWS]
        # Numbers alone come first, since `Sm. Straight` looks like a key and a name.
        numbered = [{k: box for k, box in each.items() if str(k).isdigit()} for each in readings]
        return max(numbered + readings, key=partial(_boxes_fitted, likeness))

    def _rows(self, shown: str, row: re.Pattern[str]) -> _Labels:
        """The box beside each key, unless the key stands beside several."""
        pairs = [pair[::-1] if row is _ROWS[-1] else pair for pair in row.findall(shown)]
        rows = {(key, box) for key, name in pairs if (box := self.box_in(name))}
        keys = Counter(key for key, _ in rows)
        return {key: box for key, box in rows if keys[key] == 1}

    def _boxes_written(self, moves: list[Move]) -> _Labels:
        """For each choice that writes in just one box's row of a card, that box."""
        changes = {
            move: {pair for each in move.outcomes.values() if each for pair in each.changed.items()}
            for move in moves
        }
        writers = Counter(pair for pairs in changes.values() for pair in pairs)
        found = {}
        for move, pairs in changes.items():
            own = (at for at, value in pairs if writers[at, value] <= MOST_SHARING)
            rows = (name_of(inside[-1]) for _, _variable, *inside in own if inside)
            if len(boxes := set(filter(None, map(self.box_in, rows)))) == 1:
                found[move.choice] = boxes.pop()
        return found

    def _fits_most(self, likeness: _Likeness, labels: _Labels) -> bool:
        """Half will do if that is a row's worth: a game may leave the lower row untested."""
        count = _boxes_fitted(likeness, labels)
        offered = len({labels[each.choice] for each in likeness if each.choice in labels})
        is_half = count >= len(self._question.faces) and 2 * count > offered
        return count > MOST_ODD and (is_most(count, offered) or is_half)

    def _drop_the_misread(self, likeness: _Likeness) -> None:
        """Unlabels a move that earns just what an unlabelled box does, if another fits its box."""
        unlabelled = self._rules.points.keys() - {move.label for move in likeness}
        for move, fits in likeness.items():
            if (
                move.label
                and fits[move.label] < ALIKE
                and any(fits[box] == 1 for box in unlabelled)
                and any(other[move.label] == 1 for other in likeness.values())
            ):
                move.label, move.is_listed = None, False


def _boxes_fitted(likeness: _Likeness, labels: _Labels) -> int:
    labelled = ((labels.get(move.choice), fits) for move, fits in likeness.items())
    return len({box for box, fits in labelled if box and fits[box] >= max(ALIKE, *fits.values())})


def _label_the_agreed(likeness: _Likeness, names: _Labels, written: _Labels) -> None:
    """What is typed and the row that is filled may agree on a box that no other move earns."""
    for move in (each for each in likeness if not each.label):
        box = names.get(move.choice)
        if box and box == written.get(move.choice):
            earners = [each for each in likeness if likeness[each][box] == 1]
            move.label = box if move in earners or not earners else None
