"""What each game is called, who played whom, and who won."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from yahtzee_oracle.records.record import Game
from yahtzee_oracle.replay.verdicts import GameVerdict


class Naming(NamedTuple):
    game: str
    """Of one player's game."""
    contest: str | None
    """None where who played whom would be a guess: some players have more cards than others."""


def names_of(games: Sequence[Game]) -> list[Naming]:
    has_sheets = len({game.worksheet for game in games}) > 1
    has_titles = len({game.title for game in games}) > 1
    tables = _tables_of(games)
    cards = defaultdict[tuple[str, str, int], Counter[str]](Counter)
    # The contests under each title are numbered: by their table, and their place in it.
    numbers = defaultdict[tuple[str, str], dict[tuple[int, int], int]](dict)
    own_numbers = []
    for game, table in zip(games, tables, strict=True):
        counts = cards[game.worksheet, game.title, table]
        counts[game.player] += 1
        known = numbers[game.worksheet, game.title]
        own_numbers.append(known.setdefault((table, counts[game.player]), len(known) + 1))
    even = {key for key, counts in cards.items() if len(set(counts.values())) == 1}
    names = []
    for game, table, number in zip(games, tables, own_numbers, strict=True):
        title = f"Game {game.title}" if game.title.isdigit() else game.title
        parts = [game.worksheet * has_sheets, title * (has_titles or not game.player)]
        if len(numbers[game.worksheet, game.title]) > 1 or not (any(parts) or game.player):
            parts.append(f"{'Card' if title else 'Game'} {number}")
        contest = ", ".join(filter(None, parts))
        is_known = (game.worksheet, game.title, table) in even
        name = ", ".join(filter(None, [contest, game.player]))
        names.append(Naming(name, contest if is_known else None))
    return names


def _tables_of(games: Sequence[Game]) -> list[int]:
    """The line of the header over each game, if several players share it, and otherwise 0."""
    players = defaultdict[tuple[str, int], set[str]](set)
    for game in games:
        players[game.worksheet, game.header_line].add(game.player)
    return [g.header_line if len(players[g.worksheet, g.header_line]) > 1 else 0 for g in games]


class Contest(NamedTuple):
    """A game of several players."""

    name: str
    games: list[GameVerdict]

    @property
    def over(self) -> bool:
        return all(each.over for each in self.games)

    @property
    def leaders(self) -> list[GameVerdict]:
        """None, if some player has no right total."""
        best = max(each.total for each in self.games)
        known = all(each.has_right_total and not each.undecided for each in self.games)
        return [each for each in self.games if known and each.total == best]


def contests_among(verdicts: Sequence[GameVerdict], names: Sequence[Naming]) -> list[Contest]:
    contests: dict[str, Contest] = {}
    for verdict, (_, name) in zip(verdicts, names, strict=True):
        if verdict.game.player and name is not None:
            contests.setdefault(name, Contest(name, [])).games.append(verdict)
    return [contest for contest in contests.values() if len(contest.games) > 1]
