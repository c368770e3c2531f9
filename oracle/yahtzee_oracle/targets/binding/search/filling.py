"""Whether a played turn puts each box's points where they belong: in its row, and in the total."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass

from yahtzee_oracle.programs.excerpts import names_in
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, is_most
from yahtzee_oracle.targets.binding.search.columns import points_in
from yahtzee_oracle.targets.binding.search.console_menu import Menu
from yahtzee_oracle.targets.binding.search.move import Move
from yahtzee_oracle.targets.binding.search.places import Place
from yahtzee_oracle.targets.binding.search.workbench import Workbench


@dataclass
class Filling:
    """How a menu's moves fill the card. Its checks give boxes, each with why it is in doubt."""

    bench: Workbench
    menu: Menu
    moves: dict[str, Move]

    def unreachable(self, called: dict[str, list[str]]) -> dict[str, str]:
        """A scorer is of no use if the menu leads to every box but its own."""
        left = [box for box in self.menu.rules.points if box not in self.moves]
        if len(left) != 1 or left[0] not in called:
            return {}
        other, due = next(iter(self.moves.values())), self.menu.rules.points[left[0]]
        if not any(outcome and due[at] for at, outcome in other.outcomes.items()):
            return {}  # Its dice never get to the menu, as when five alike score at once.
        place = self.bench.place(*other.route.prompts[-1].asker)
        return {left[0]: f"no answer was found that makes the menu at {place} fill it"}

    def misplaced(self) -> dict[str, str]:
        """Right points may be written in another box's place."""
        moves = {box: move for box, move in self.moves.items() if move.place}
        names = {box: self.box_at(move) for box, move in moves.items()}
        are_named = is_most(sum(box == name for box, name in names.items()), len(moves))
        are_apart = is_most(len({move.place for move in moves.values()}), len(moves))
        found, in_new_rows = {}, self._in_new_rows()
        for box, move in moves.items():
            others = [b for b, each in moves.items() if each.place == move.place and b != box]
            # `three` is not the place for threes, if those have their own, named `threes`.
            named = names[box]
            is_vague = named in names and names[named] == named and not others
            if are_named and names[box] not in (None, box) and not is_vague:
                found[box] = f"when {move.description}, the game puts the points in {names[box]}"
            elif are_named and box in in_new_rows:
                row = f"{(move.place or ())[-1]!r}, a row that the card did not have"
                found[box] = f"when {move.description}, the game puts the points under {row}"
            elif are_apart and len(others) == 1 and names[box] != box:
                found[box] = f"the game writes its points in the same place as those of {others[0]}"
        return found

    def _in_new_rows(self) -> list[str]:
        """The few boxes whose row the card lacked before the choice, as with a misspelt key."""
        new = [
            box
            for box, move in self.moves.items()
            if move.place and len(move.place) > 2 and type(move.place[-1]) is str
            if all(at[-1] != move.place[-1] for at in self.menu.driver.places_at_menu(move.route))
        ]
        return new if len(new) <= MOST_ODD else []

    def uncounted(self) -> dict[str, str]:
        """Right points may be left out of a running total that the other boxes add to."""
        paying = {box: move for box, move in self.moves.items() if move.place in move.places}
        read = Counter(move.place for move in paying.values())
        found: dict[str, str] = {}
        for place, count in Counter(at for m in paying.values() for at in m.places).items():
            is_named = self.bench.is_grand_total(places.name_of(place[-1]))
            is_named = is_named and not self._is_working_variable(place)
            if is_most(count if is_named else read[place], len(paying)):
                reason = f"does not add the points to `{place[-1]}`, as it does for other boxes"
                # One row of a card may be known by several variables.
                left_out = {
                    box: move
                    for box, move in paying.items()
                    if place[-1] not in (at[-1] for at in move.places)
                }
                found |= {
                    b: f"when {m.description}, the game {reason}" for b, m in left_out.items()
                }
        return found

    def paid_after_a_refusal(self) -> dict[str, str]:
        """A menu that turns the dice down and calls itself may go on to pay for them after all."""
        points = self.menu.rules.points
        right = {b: m for b, m in self.moves.items() if m.place and not m.errors(points[b])}
        found = {}
        for box, move in right.items():
            refused = (
                at
                for at, each in move.outcomes.items()
                if each and each.is_waiting and not points[box][at]
            )
            at = next(refused, None)
            if at is not None and self._is_paid_late(move, at, list(right.values())):
                dice = self.bench.question.rolls[at]
                place = self.bench.place(*move.route.prompts[-1].asker)
                found[box] = (
                    f"the menu at {place} turns down the dice {dice}, but pays for them once "
                    "another box has been chosen. A `return` may be missing where it asks again"
                )
        return found

    def _is_paid_late(self, refused: Move, roll: int, moves: list[Move]) -> bool:
        """Chooses other boxes after the refusal, to see whether more than their points is paid."""
        dice, place = self.bench.question.rolls[roll], refused.place or ()
        if not isinstance(refused.choice, str):
            return False
        texts, due = [refused.choice], 0
        # A loop over the dice may ask again for each die that does not fit.
        for other in moves:
            is_taken = other.route is refused.route and other.column(other.place).get(roll)
            if is_taken and isinstance(other.choice, str) and not self.menu.driver.exhausted:
                texts.append(other.choice)
                due += points_in(other.column(place)[roll])
                outcome = self.menu.driver.type_at_menu(refused.route, texts, dice)
                if not outcome or outcome.error:
                    break
                if points_in(outcome.changed.get(place)) > due:
                    return True
                if not outcome.is_waiting:
                    break
        return False

    def _is_working_variable(self, place: Place) -> bool:
        """Whether it is a plain variable that is made after the choice, and is never returned."""
        _, name, *inside = place
        menus = (self.menu.driver.places_at_menu(move.route) for move in self.moves.values())
        nodes = (node for unit in self.bench.source.units for node in unit.nodes)
        returns = (node for node in nodes if isinstance(node, ast.Return))
        return not (inside or any(place in each for each in menus) or name in names_in(returns))

    def box_at(self, move: Move) -> str | None:
        """The box that a place is named after. The way to all the card's places does not count."""
        common = Counter(key for each in self.moves.values() for key in set(each.place or ()))
        names = (places.name_of(key) for key in move.place or () if common[key] <= MOST_ODD)
        return next(
            filter(None, (self.bench.question.box_in(n, self.menu.rules) for n in names)), None
        )
