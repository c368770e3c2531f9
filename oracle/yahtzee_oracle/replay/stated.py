"""What a game's numbers state, once it is settled what each column holds."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from yahtzee_oracle.records.record import SCRATCHED, Game, Reading, Sum, Turn

Readings: TypeAlias = Mapping[str, Reading]


class StatedTurn(NamedTuple):
    """Several columns may hold the same thing, so each of these is a list."""

    turn: Turn
    points: list[int]
    totals: list[int]


class StatedSum(NamedTuple):
    line: int
    label: str
    kind: str
    value: int
    turns_above: int
    may_be_running_total: bool = False


class StatedGame(NamedTuple):
    game: Game
    turns: list[StatedTurn]
    sums: list[StatedSum]

    @property
    def lacks_dice(self) -> bool:
        return any(stated.turn.lacks_dice for stated in self.turns)

    @property
    def is_in_order_of_play(self) -> bool:
        if self.game.is_numbered or any(stated.totals for stated in self.turns):
            return True
        return not (self.game.is_in_card_order or self.lacks_dice)


def as_stated(game: Game, readings: Readings) -> StatedGame:
    """A column that `readings` lacks is left out."""
    turns: list[StatedTurn] = []
    sums: list[StatedSum] = []
    finals: dict[int, StatedSum] = {}
    above = [0]
    has_points = any(readings.get(name) == "points" for t in game.turns for name in t.numbers)
    for turn in game.turns:
        stated = StatedTurn(turn, [], [])
        for name, number in turn.numbers.items():
            reading = readings.get(name)
            if reading == "points":
                stated.points.append(max(number, 0))
            elif reading == "total" and number != SCRATCHED:
                stated.totals.append(number)
            elif reading == "final" and number != SCRATCHED and number not in finals:
                finals[number] = StatedSum(turn.line, name, "total", number, len(game.turns))
        if not turn.lacks_dice or stated.points or (stated.totals and not has_points):
            turns.append(stated)
        else:
            # An unfilled box, beside which a formula carries the total on.
            sums += [
                StatedSum(turn.line, "Total", "subtotal", n, len(turns)) for n in stated.totals
            ]
        above.append(len(turns))
    for row in game.sums:
        sums += _row_of_sums(row._replace(turns_above=above[row.turns_above]), readings)
    # A final total that stands on every row is one statement.
    finals = {each.value: each for each in sums if each.kind == "total"} | finals
    sums = [each for each in sums if each.kind != "total"]
    sums += [each._replace(turns_above=len(turns)) for each in finals.values()]
    return StatedGame(game, turns, sums)


def _row_of_sums(row: Sum, readings: Readings) -> list[StatedSum]:
    """One of the row's numbers is the sum that it names. Any others are totals."""
    is_total = row.kind in ("total", "subtotal")
    numbers = {
        name: max(number, 0)
        for name, number in row.numbers.items()
        if (name in readings or not name.strip()) and (number != SCRATCHED or not is_total)
    }
    own = [name for name in numbers if readings.get(name) != "final"]
    points = [name for name in own if readings.get(name) == "points"]
    main = own[-1:] if is_total else (points or own)[:1]
    found = []
    for name, number in numbers.items():
        reading = readings.get(name, "total" if "total" in readings.values() else None)
        kind = row.kind if name in main else "total" if reading == "final" else "subtotal"
        label = row.label if name in main else name.strip() or row.label
        found.append(StatedSum(row.line, label, kind, number, row.turns_above, reading == "total"))
    return found
