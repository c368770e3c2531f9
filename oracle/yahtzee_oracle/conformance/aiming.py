"""Card games that reach every goal of a rule set, and as many pairs of goals as a search finds.

Loaded play in the oracle is cheap, so it goes first. z3 finds a game for each goal that is left, or
proves that none exists. Then the search returns to the rarest goals, and tries other entries there.
The games depend on the rule set alone, and are cached.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import chain, compress, islice
from math import inf
from random import Random
from typing import Any, NamedTuple, TypedDict

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.cache import cached_json
from yahtzee_oracle.conformance.cases import Dice, entry, settled_moves
from yahtzee_oracle.conformance.goals import goals_of
from yahtzee_oracle.conformance.loading import ALL_ALIKE, Style
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Expr, Level
from yahtzee_oracle.protocol.messages import Request

Entry = tuple[Dice, int]

OPENING_GAMES = 120
RETURNS = 450
ENTRIES_AT_A_GOAL = 24
# Above the level `card`, each refused entry uses up one of the turn's throws.
REFUSALS_A_TURN = 2
# Far more than any query takes, so that a busy machine finds the same games.
SOLVER_SECONDS = 30.0
CACHED_AS = "aimed"


class Aimed(TypedDict):
    games: list[list[Request]]
    """Entries, among them some that the rules refuse."""
    reached: int
    unreachable: int
    undecided: int
    pairs: int


def aimed_games(machine: Machine) -> Aimed:
    return cached_json(CACHED_AS, machine.spec.digest, _Aiming(machine).run)


class _Step(NamedTuple):
    entry: Entry
    after: Position
    is_legal: bool
    met: list[int]
    """The goals that it meets, and under further numbers the goals of cards that it newly meets."""
    covers: list[tuple[object, int]]
    """Each of those with the bits of them all, and its box and face with those of entries."""


class _Coverage:
    """The goals that have been met together, and those met in each box by each five alike."""

    def __init__(self) -> None:
        self.beside: dict[object, int] = defaultdict(int)

    def news(self, step: _Step) -> int:
        return sum([(goals & ~self.beside[key]).bit_count() for key, goals in step.covers])

    def add(self, step: _Step) -> bool:
        """Returns whether any of it is new."""
        is_new = False
        for key, goals in step.covers:
            if goals & ~self.beside[key]:
                self.beside[key] |= goals
                is_new = True
        return is_new


def _fewest(games: list[list[_Step]], coverage: _Coverage) -> list[list[_Step]]:
    """Those that cover most, again and again, each cut after the last step that adds anything."""
    kept = []
    queue = [(-inf, number) for number in range(len(games))]
    while queue:
        _, number = heappop(queue)
        news = [coverage.news(step) for step in games[number]]
        if any(news) and queue and -sum(news) > queue[0][0]:
            heappush(queue, (-sum(news), number))
        elif any(news):
            last = max(at for at, step in enumerate(games[number]) if coverage.add(step))
            kept.append(games[number][: last + 1])
    return kept


class _Aiming:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._parameters = machine.spec.actions["enter"].parameters
        self._random = Random(0)
        self._coverage = _Coverage()
        self._games: list[list[_Step]] = []
        self._met_at: dict[int, list[tuple[list[_Step], int]]] = defaultdict(list)

    def run(self) -> Aimed:
        machine = self._machine
        goals = goals_of(machine.spec)
        self._of_entry = self._compiled(goals.of_entries)
        self._of_card = self._compiled(goals.of_cards)
        for _ in range(OPENING_GAMES):
            self._play_on([], 2)
        every = [*goals.of_entries, *goals.of_cards]
        chosen, undecided = self._solve(every, goals.boundaries, goals.extremes)
        visits: Counter[int] = Counter()
        for _ in range(RETURNS if self._met_at else 0):
            goal = min(self._met_at, key=lambda f: (visits[f] + 1) ** 2 * len(self._met_at[f]))
            visits[goal] += 1
            game, index = self._random.choice(self._met_at[goal])
            self._play_on([step for step in game[:index] if step.is_legal], ENTRIES_AT_A_GOAL)

        needed = _Coverage()
        for step in chain.from_iterable(chosen):
            needed.add(step)
        games = chosen + _fewest(self._games, needed)
        reached = sum(number in self._met_at for number in range(len(every)))
        beside = (goals for key, goals in needed.beside.items() if isinstance(key, int))
        boxes = machine.spec.boxes
        return {
            "games": [[entry(s.entry[0], boxes[s.entry[1]]) for s in game] for game in games],
            "reached": reached,
            "unreachable": len(every) - reached - undecided,
            "undecided": undecided,
            "pairs": sum(goals.bit_count() - 1 for goals in beside) // 2,
        }

    def _compiled(self, goals: Sequence[Expr]) -> Callable[..., tuple[bool, ...]]:
        together = build.snapshot("goals", goals, self._parameters[0].place)
        return self._machine.function(together, self._parameters)

    def _step(self, position: Position, before: int, tried: Entry) -> _Step:
        after = self._machine.after(position, Move("enter", tried))
        card = bytes(self._of_card(after, *tried))
        news = (int.from_bytes(card) & ~before).to_bytes(len(card))
        of_entry = bytes(self._of_entry(position, *tried))
        flags = of_entry + card + news
        met, bits = list(compress(range(len(flags)), flags)), int.from_bytes(flags)
        dice, box = tried
        covers: list[tuple[object, int]] = [(goal, bits) for goal in met]
        covers.append(((dice in ALL_ALIKE and dice, box), int.from_bytes(of_entry)))
        return _Step(tried, after, after is not position, met, covers)

    def _steps(self, position: Position, entries: Iterable[Entry]) -> list[_Step]:
        """Each of the entries that a check may try, made from the same position."""
        before = int.from_bytes(bytes(self._of_card(position, None, None)))
        settled = settled_moves(self._machine, Level.CARD).get("enter")
        tried = (each for each in dict.fromkeys(entries) if not settled or settled(position, *each))
        return [self._step(position, before, each) for each in tried]

    def _play_on(self, game: list[_Step], breadth: int) -> None:
        """Plays to the end, each turn taking whichever of a few entries covers most."""
        style, coverage = Style(self._machine, self._random), self._coverage
        start, is_new = len(game), False
        for _ in range(len(self._machine.spec.boxes) + 1):
            position = game[-1].after if game else self._machine.start
            entries = [*islice(style.legal_entries(position), 1 + breadth // 8)]
            steps = self._steps(position, entries + [style.any_entry() for _ in range(breadth)])
            steps.sort(key=coverage.news, reverse=True)
            refused = (step for step in steps if not step.is_legal and coverage.add(step))
            probes = list(islice(refused, REFUSALS_A_TURN))
            legal = [step for step in steps if step.is_legal][:1]
            game += probes + legal
            is_new |= any(map(coverage.add, legal)) or bool(probes)
            breadth = 1
            if not legal:
                break
        if is_new:
            self._keep(game, start)

    def _keep(self, game: list[_Step], start: int = 0) -> None:
        self._games.append(game)
        for index, step in enumerate(game[start:], start):
            for goal in step.met:
                self._met_at[goal].append((game, index))

    def _replay(self, entries: Iterable[Entry]) -> list[_Step]:
        game: list[_Step] = []
        for each in entries:
            game += self._steps(game[-1].after if game else self._machine.start, [each])
        for step in game:
            self._coverage.add(step)
        self._keep(game)
        return game

    def _solve(
        self, goals: list[Expr], boundaries: list[Expr], extremes: list[Expr]
    ) -> tuple[list[list[_Step]], int]:
        """The games that are wanted just as they are, and how many goals stay undecided."""
        from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
        from yahtzee_oracle.proving.search import Search
        from yahtzee_oracle.proving.solver import Deadline

        search, deadline = Search(self._machine, SOLVER_SECONDS), Deadline.after(SOLVER_SECONDS)
        chosen = []
        for condition in (*boundaries, *extremes):
            found = search.reach(Goal(condition), deadline.share(0.5), condition in boundaries)
            if isinstance(found, Reached):
                chosen.append(self._replay(move.arguments for move in found.moves))
        left = {number: goal for number, goal in enumerate(goals) if number not in self._met_at}
        while left:
            any_goal = build.condition("or", left.values(), goals[0].place)
            found = search.reach(Goal(any_goal, Level.CARD, self._parameters), deadline, False)
            if not isinstance(found, Reached):
                return chosen, len(left) if isinstance(found, Unknown) else 0
            entries: list[Any] = [*(move.arguments for move in found.moves), found.values]
            self._replay(entries)
            if not (met := left.keys() & self._met_at.keys()):
                return chosen, len(left)
            left = {number: goal for number, goal in left.items() if number not in met}
        return chosen, 0
