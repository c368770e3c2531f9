"""Directed games for the card: they reach each of its branch goals, and many pairs of goals.

1. Games with loaded dice are cheap, so they go first.
2. z3 finds a game for each goal that is left, or proves that there is none.
3. The search returns to the cards where the rarest goals were met, and tries other entries there.
4. Of all these games, a few are kept that together cover as much.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, compress, islice
from math import inf
from random import Random
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.check.cases.case import specified_moves
from yahtzee_oracle.check.cases.coverage import Coverage
from yahtzee_oracle.check.cases.goals import BranchGoal, goals_of, theorem_goals
from yahtzee_oracle.check.cases.loaded_dice import LoadedDice
from yahtzee_oracle.check.cases.short_games import short_game
from yahtzee_oracle.game.oracle import entry_arguments, step_of
from yahtzee_oracle.game.steps import Enter
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Expr, Level, Local
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Proof
from yahtzee_oracle.proving.search import Search

OPENING_GAMES = 120
RETURNS = 450
ENTRIES_TRIED_ON_RETURN = 24
REFUSALS_A_TURN = 2
# In z3's units of work: some fifteen seconds, and half a second.
WORK_FOR_A_QUESTION = 50_000_000
WORK_FOR_A_QUICK_QUESTION = 1_500_000
QUESTIONS_FOR_A_RICHER_GAME = 12


class _Tried(NamedTuple):
    """An entry that was tried on some card."""

    entry: Enter
    after: Position
    is_legal: bool
    met: list[int]
    """The numbers of its goals. A goal of the card has a second number for being newly met."""
    covers: list[tuple[Hashable, int]]
    """What it adds to a `_Pairs`."""


class _Pairs:
    """Which goals have been met together with something else, as a bit for each goal.

    That something is another goal, or a box; dice that are all alike count by their face as well.
    """

    def __init__(self) -> None:
        self.beside: dict[Hashable, int] = defaultdict(int)

    def count_new(self, tried: _Tried) -> int:
        return sum([(goals & ~self.beside[key]).bit_count() for key, goals in tried.covers])

    def add(self, tried: _Tried) -> bool:
        """Returns whether any of it is new."""
        is_new = False
        for key, goals in tried.covers:
            if goals & ~self.beside[key]:
                self.beside[key] |= goals
                is_new = True
        return is_new


class CardSearch:
    def __init__(self, machine: Machine, solver: Search) -> None:
        self._machine, self._solver, self._random = machine, solver, Random(0)
        self._parameters = machine.spec.actions["enter"].parameters
        self._is_specified = specified_moves(machine, Level.CARD).get("enter")
        self.goals = goals_of(machine.spec, Level.CARD)
        self._of_entry = self._compiled(goal for goal in self.goals if goal.action)
        self._of_card = self._compiled(goal for goal in self.goals if not goal.action)
        self._pairs = _Pairs()
        self._games: list[list[_Tried]] = []
        self._met_at: dict[int, list[tuple[list[_Tried], int]]] = defaultdict(list)
        self._unreachable: set[int] = set()
        self._undecided_theorems = 0

    @property
    def reached(self) -> list[BranchGoal]:
        return [goal for number, goal in enumerate(self.goals) if number in self._met_at]

    def run(self) -> tuple[list[list[Enter]], Coverage]:
        """The games, which hold refused entries too, and what they reach."""
        for _ in range(OPENING_GAMES):
            self._play_on([], 2)
        theorem_games = [*self._theorem_games()]
        self._solve_the_rest()
        wanted = [*theorem_games, *self._boundary_games()]
        visits: Counter[int] = Counter()
        for _ in range(RETURNS if self._met_at else 0):
            goal = min(self._met_at, key=lambda g: (visits[g] + 1) ** 2 * len(self._met_at[g]))
            visits[goal] += 1
            game, index = self._random.choice(self._met_at[goal])
            self._play_on([t for t in game[:index] if t.is_legal], ENTRIES_TRIED_ON_RETURN)
        wanted += self._richest_game(theorem_games)

        covered = _Pairs()
        for tried in chain.from_iterable(wanted):
            covered.add(tried)
        games = wanted + _fewest(self._games, covered)
        reached, unreachable = len(self.reached), len(self._unreachable - self._met_at.keys())
        undecided = len(self.goals) - reached - unreachable + self._undecided_theorems
        beside = (goals for key, goals in covered.beside.items() if isinstance(key, int))
        pairs = sum(goals.bit_count() - 1 for goals in beside) // 2
        entries = [[tried.entry for tried in game] for game in games]
        return entries, Coverage(reached, unreachable, undecided, pairs)

    # ---- Playing in the oracle

    def _compiled(self, goals: Iterable[BranchGoal]) -> Callable[..., tuple[bool, ...]]:
        together = build.snapshot("goals", (g.condition for g in goals), self._parameters[0].place)
        return self._machine.function(together, self._parameters)

    def _try(self, position: Position, entries: Iterable[Enter]) -> list[_Tried]:
        """Each of the entries that a check may send, made on the same card."""
        machine, found = self._machine, []
        before = int.from_bytes(bytes(self._of_card(position, *self._parameters)))
        for entry in dict.fromkeys(entries):
            arguments = entry_arguments(machine.spec, entry)
            if self._is_specified and not self._is_specified(position, *arguments):
                continue
            after = machine.after(position, Move("enter", arguments))
            of_entry = bytes(self._of_entry(position, *arguments))
            of_card = bytes(self._of_card(after, *arguments))
            flags = of_entry + of_card + (int.from_bytes(of_card) & ~before).to_bytes(len(of_card))
            met, bits = list(compress(range(len(flags)), flags)), int.from_bytes(flags)
            covers: list[tuple[Hashable, int]] = [(goal, bits) for goal in met]
            face = len(set(entry.dice)) == 1 and entry.dice[0]
            covers.append(((face, entry.box), int.from_bytes(of_entry)))
            found.append(_Tried(entry, after, after is not position, met, covers))
        return found

    def _play_on(self, game: list[_Tried], breadth: int) -> None:
        """Plays to the end, each turn taking whichever of a few entries covers most."""
        dice, pairs = LoadedDice(self._machine, self._random), self._pairs
        start, is_new = len(game), False
        for _ in range(len(self._machine.spec.boxes) + 1):
            position = game[-1].after if game else self._machine.start
            entries = [*islice(dice.legal_entries(position), 1 + breadth // 8)]
            options = self._try(position, entries + [dice.any_entry() for _ in range(breadth)])
            options.sort(key=pairs.count_new, reverse=True)
            new_refusals = (tried for tried in options if not tried.is_legal and pairs.add(tried))
            refused = list(islice(new_refusals, REFUSALS_A_TURN))
            legal = [tried for tried in options if tried.is_legal][:1]
            game += refused + legal
            is_new |= any(map(pairs.add, legal)) or bool(refused)
            breadth = 1
            if not legal:
                break
        if is_new:
            self._keep(game, start)

    def _keep(self, game: list[_Tried], start: int = 0) -> None:
        self._games.append(game)
        for index, tried in enumerate(game[start:], start):
            for goal in tried.met:
                self._met_at[goal].append((game, index))

    def _replay(self, entries: Iterable[Enter]) -> list[_Tried]:
        game: list[_Tried] = []
        for entry in entries:
            game += self._try(game[-1].after if game else self._machine.start, [entry])
        for tried in game:
            self._pairs.add(tried)
        self._keep(game)
        return game

    # ---- Asking z3

    def _ask(
        self, condition: Expr, parameters: tuple[Local, ...] = (), work: int = WORK_FOR_A_QUESTION
    ) -> list[Enter] | bool:
        """A game that meets the condition. Without one, whether there is proved to be none."""
        goal = Goal(condition, Level.CARD, parameters, entries_only=True)
        return self._entries(self._solver.reach(goal, Budget(work), shortest=False))

    def _entries(self, found: Reached | Proof | Unknown) -> list[Enter] | bool:
        if not isinstance(found, Reached):
            return isinstance(found, Proof)
        moves = [*found.moves, *([Move("enter", found.values)] if found.values else [])]
        return [step for move in moves if isinstance(step := step_of(self._machine, move), Enter)]

    def _theorem_games(self) -> Iterator[list[_Tried]]:
        for condition in theorem_goals(self._machine.spec):
            found = self._ask(condition)
            if isinstance(found, list):
                yield self._replay(found)
            elif not found:
                self._undecided_theorems += 1

    def _richest_game(self, theorem_games: list[list[_Tried]]) -> list[list[_Tried]]:
        """A high total finds a cap or an overflow, so climb to one if no theorem has given it."""
        total = self._machine.spec.observed["total"]

        def total_of(game: list[_Tried]) -> int:
            return int(self._machine.observe(game[-1].after, "total")) if game else 0

        richest = max(self._games, key=total_of, default=[])
        highest = [p.bound for p in self._machine.spec.properties if p.kind == "highest"]
        if total_of(richest) in set(highest) & set(map(total_of, theorem_games)):
            return []
        step = max(1, abs(total_of(richest)) // 8)
        for _ in range(QUESTIONS_FOR_A_RICHER_GAME):
            higher = build.number(total_of(richest) + step, total.place)
            is_richer = build.condition(">=", (total, higher), total.place)
            found = self._ask(is_richer, work=WORK_FOR_A_QUICK_QUESTION)
            if isinstance(found, list):
                richest = self._replay(found)
            elif not (step := (step + 1) // 3):
                break
        return [richest]

    def _solve_the_rest(self) -> None:
        """Asks for any one of the goals that are left, as one proof then rules out all the rest."""
        while left := [number for number in range(len(self.goals)) if number not in self._met_at]:
            place = self._parameters[0].place
            any_goal = build.condition("or", (self.goals[n].condition for n in left), place)
            found = self._ask(any_goal, self._parameters, WORK_FOR_A_QUICK_QUESTION)
            if found is True:
                self._unreachable.update(left)
                return
            if found:
                self._replay(found)
            if not any(number in self._met_at for number in left):
                break
        # One at a time, a goal may have a short proof by induction.
        budget = Budget()
        for number in (number for number in left if number not in self._met_at):
            goal = self.goals[number]
            parameters = self._parameters if goal.action else ()
            question = Goal(goal.condition, Level.CARD, parameters, entries_only=True)
            found = self._entries(self._solver.decide(question, budget.share(1 / 4)))
            if found is True:
                self._unreachable.add(number)
            elif found is not False:
                self._replay(found)

    def _boundary_games(self) -> Iterator[list[_Tried]]:
        for number, goal in enumerate(self.goals):
            if not goal.action and goal.is_boundary and number in self._met_at:
                game, index = min(self._met_at[number], key=lambda where: where[1])
                entries = [tried.entry for tried in game[: index + 1] if tried.is_legal]
                yield self._replay(short_game(self._machine, goal, entries))


def _fewest(games: list[list[_Tried]], covered: _Pairs) -> list[list[_Tried]]:
    """Greedy set cover: again and again the game that adds most, up to its last new entry."""
    kept = []
    # A game can only add less as others are kept, so its last count is an upper bound.
    queue = [(-inf, number) for number in range(len(games))]
    while queue:
        _, number = heappop(queue)
        new = sum(map(covered.count_new, games[number]))
        if new and queue and -new > queue[0][0]:
            heappush(queue, (-new, number))
        elif new:
            last = max(at for at, tried in enumerate(games[number]) if covered.add(tried))
            kept.append(games[number][: last + 1])
    return kept
