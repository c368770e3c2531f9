"""Settles what a sheet leaves open, by what fits: a vague column, and where one game ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from yahtzee_oracle.game.steps import Enter
from yahtzee_oracle.records.record import SCRATCHED, Game, Reading, Record
from yahtzee_oracle.records.spellings import squeeze, words_in
from yahtzee_oracle.replay.audit import Audit
from yahtzee_oracle.replay.cards import Card
from yahtzee_oracle.replay.stated import Readings, as_stated
from yahtzee_oracle.replay.witnesses import WitnessSearch

_GAMES_SAMPLED = 30


def settle(search: WitnessSearch, record: Record) -> tuple[list[Game], dict[str, Reading]]:
    """The record's games, and what each of its columns holds."""
    games: list[Game] = []
    places: dict[Game, int] = {}
    for game in record.games:
        at = places.get(game.continues) if game.continues else None
        if at is not None and (whole := _joined(search, record, games[at], game)):
            games[at], places[game] = whole, at
        else:
            places[game] = len(games)
            games.append(game)
    games = [game for game in games if game.turns or game.on_table]
    maxima = [game for game in games if _lists_maxima(search, game)]
    if 0 < len(maxima) < len(games):
        games = [game for game in games if game not in maxima]
        record.unread_columns += dict.fromkeys(game.player for game in maxima)
    return games, _readings(search, record, games)


def _lists_maxima(search: WitnessSearch, game: Game) -> bool:
    """A column headed `Max` is a player's, unless it gives the most that each box can hold."""
    boxes = search.machine.spec.boxes
    return squeeze(game.player) in words_in("maxima") and all(
        isinstance(turn.step, Enter)
        and turn.lacks_dice
        and [*turn.numbers.values()] == [max(search.plainest(boxes.index(turn.step.box)))]
        for turn in game.turns
    )


def _joined(search: WitnessSearch, record: Record, above: Game, below: Game) -> Game | None:
    """Both as one game, unless their numbers fit better as two."""
    whole = replace(above, turns=above.turns + below.turns, on_table=below.on_table)
    whole.demote_totals()
    offset = len(above.turns)
    whole.sums += [row._replace(turns_above=row.turns_above + offset) for row in below.sums]
    if not (above.turns and below.turns):
        return whole

    def misfits(*games: Game) -> int:
        readings = _readings(search, record, games)
        return sum(_faults(search, game, readings) for game in games)

    return whole if misfits(whole) <= misfits(above, below) else None


def _faults(search: WitnessSearch, game: Game, readings: Readings) -> int:
    stated = as_stated(game, readings)
    if not stated.lacks_dice and stated.is_in_order_of_play:
        return len(Audit(search.machine, stated).slips)
    # One wrong box must not hide what the sums say, and a card is in two parts more often than not.
    card = Card(search.machine, stated)
    return not next(search.likely_games(card.claims, card.setting), None)


def _readings(search: WitnessSearch, record: Record, games: Sequence[Game]) -> dict[str, Reading]:
    readings = {name: reading for name, reading in record.columns.items() if reading}
    vague = [name for name, reading in record.columns.items() if not reading]
    for name in vague:
        using = (game for game in games if any(name in turn.numbers for turn in game.turns))
        sample = list(islice(using, _GAMES_SAMPLED))
        beside = {other for game in sample for turn in game.turns for other in turn.numbers}
        beside.discard(name)
        has_dice = not any(turn.lacks_dice for game in sample for turn in game.turns)
        has_scratches = any(t.numbers.get(name) == SCRATCHED for game in sample for t in game.turns)
        # Of those that fit as well, the first is taken. A lone number is the running total.
        choices: list[Reading] = (
            ["total", "points"]
            if has_dice and not (beside or has_scratches)
            else ["points", "total"]
        )
        choices += ["final"] if has_dice or beside else []
        choices.sort(key=lambda reading: reading in map(readings.get, beside))
        readings[name] = min(
            choices,
            key=lambda reading: sum(_misfits(search, game, name, reading) for game in sample),
        )
    return readings


def _misfits(search: WitnessSearch, game: Game, column: str, reading: Reading) -> int:
    """How many mistakes the column would hold, if it were read so."""
    stated = as_stated(replace(game, sums=[]), {column: reading})
    lacks_dice = any(turn.lacks_dice for turn in game.turns)
    if reading == "final":
        values = Counter(turn.numbers[column] for turn in game.turns if column in turn.numbers)
        [(usual, times)] = values.most_common(1)
        stated = stated._replace(sums=[row for row in stated.sums if row.value == usual])
        wrong = not lacks_dice and any(slip.row for slip in Audit(search.machine, stated).slips)
        return values.total() - times + wrong
    if not lacks_dice:
        return sum(slip.key == reading for slip in Audit(search.machine, stated).slips)
    misfits, before = 0, 0
    for turn, points, totals in stated.turns:
        assert isinstance(turn.step, Enter)
        usual_points = search.plainest(search.machine.spec.boxes.index(turn.step.box))
        misfits += sum(
            earned not in usual_points for earned in (*points, *(n - before for n in totals))
        )
        before = totals[0] if totals else before
    return misfits
