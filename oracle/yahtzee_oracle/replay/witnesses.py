"""Looks for a game that meets a card's claims: by trying a few in the oracle, and then with z3."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.game.oracle import entry_arguments, points_of, step_of
from yahtzee_oracle.game.steps import Dice, Enter
from yahtzee_oracle.language.tree import Level, Read
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.goals import BackEndsDisagree
from yahtzee_oracle.proving.playable import entries_of, play
from yahtzee_oracle.replay.claims import Claim, Facts, Filled, RunningTotal, Setting, Summed
from yahtzee_oracle.replay.sums import quantities, quantities_at, with_points

_MOST_POSITIONS = 32
_ORDERS_REMEMBERED = 128


class Witness(NamedTuple):
    """A legal game."""

    entries: tuple[Enter, ...]
    positions: tuple[Position, ...]
    """The start, and the card after each entry."""


class Unplayable(Undecided):
    """The solver's game cannot be played as throws and choices, but another might."""


class WitnessSearch:
    def __init__(self, machine: Machine) -> None:
        self.machine, self._spec = machine, machine.spec
        self.plainest = cache(self._plainest)
        self._earning = cache(self._first_to_earn)
        self._rolls = sorted(self._spec.dice.rolls, key=lambda roll: -len(set(roll)))
        self._games_in_order = lru_cache(_ORDERS_REMEMBERED)(self._try_in_order)
        self._ruled_out: set[tuple[frozenset[Claim], Setting]] = set()
        self._solver = cache(partial(_Solver, machine))
        self._level = Level.CARD
        """Whose rules the solver heeds. Those of the turn slow it, and seldom rule out a card."""

    def _plainest(self, box: int) -> dict[int, Enter]:
        """For each number of points, an entry with few dice alike that earns it at the start."""
        return dict(reversed(list(self._on_an_empty_card(box))))

    def _first_to_earn(self, box: int, points: int | None) -> Enter | None:
        return next(
            (entry for earns, entry in self._on_an_empty_card(box) if earns == points), None
        )

    def _on_an_empty_card(self, box: int) -> Iterator[tuple[int, Enter]]:
        for throw, roll in product(self._throws, self._rolls):
            entry = Enter(roll, self._spec.boxes[box], throw)
            yield points_of(self.machine, self.machine.start, entry), entry

    @property
    def _throws(self) -> list[int | None]:
        return [None, *self._spec.scoring_throws[:-1]]

    def facts(self, game: Witness, setting: Setting, with_sums: bool = True) -> Facts:
        machine, end = self.machine, game.positions[-1]
        boxes = [self._spec.boxes.index(entry.box) for entry in game.entries]
        totals = [machine.observe(position, "total") for position in game.positions]
        showing = (
            [entry.dice.count(face) for face in self._spec.dice.faces] for entry in game.entries
        )
        nothing = dict.fromkeys(range(len(self._spec.boxes)), 0)
        return Facts(
            machine.observe(end, "filled"),
            machine.observe(end, "score"),
            dict.fromkeys(nothing, ()) | dict(zip(boxes, showing, strict=True)),
            nothing | dict(zip(boxes, totals, strict=False)),
            nothing | dict(zip(boxes, totals[1:], strict=True)),
            quantities_at(machine, with_points(machine, end, dict(setting.written)))
            if with_sums
            else {},
        )

    # ---- In the oracle

    def likely_games(self, claims: Sequence[Claim], setting: Setting) -> Iterator[Witness]:
        """Some games that meet the claims, the plainest first. To find none proves nothing."""
        filled = {claim.box: claim for claim in claims if isinstance(claim, Filled)}
        boxes = sorted(filled)
        orders = [[first, *(box for box in boxes if box != first)] for first in boxes[::-1]]
        running = tuple(claim for claim in claims if isinstance(claim, RunningTotal))
        for order in [list(setting.order)] if setting.order else [boxes, *orders[:-1]]:
            for game, facts in self._games_in_order(
                tuple(filled[box] for box in order), running, setting
            ):
                if all(claim.holds(facts) for claim in claims) and self._is_playable(game):
                    yield game

    def _try_in_order(
        self, boxes: tuple[Filled, ...], running: tuple[RunningTotal, ...], setting: Setting
    ) -> list[tuple[Witness, Facts]]:
        games = [Witness((), (self.machine.start,))]
        for filled in boxes:
            totals = [claim for claim in running if claim.box == filled.box]
            games = self._one_turn_more(games, filled, totals, setting)
        return [(game, self.facts(game, setting)) for game in games]

    def _one_turn_more(
        self, games: list[Witness], filled: Filled, running: list[RunningTotal], setting: Setting
    ) -> list[Witness]:
        machine, longer = self.machine, dict[Position, Witness]()
        entries = self._entries_to_try(filled)
        for game in games:
            before = game.positions[-1]
            for entry, move in entries:
                after = machine.after(before, move)
                if after is before or after in longer or len(longer) == _MOST_POSITIONS:
                    continue
                is_exact = filled.points is not None and not filled.may_count_bonuses
                if is_exact and machine.observe(after, "score")[filled.box] != filled.points:
                    continue
                then = Witness((*game.entries, entry), (*game.positions, after))
                if setting.order:
                    facts = self.facts(then, setting, with_sums=False)
                    if not (filled.holds(facts) and all(each.holds(facts) for each in running)):
                        continue
                longer[after] = then
        return list(longer.values())

    def _entries_to_try(self, filled: Filled) -> list[tuple[Enter, Move]]:
        """Special rules tend to be about dice that are all alike, so those are tried too."""
        name = self._spec.boxes[filled.box]
        alike: list[Dice] = [(face,) * self._spec.dice.count for face in self._spec.dice.faces]
        if filled.dice:
            entries = [Enter(filled.dice, name, throw) for throw in self._throws]
        else:
            plain = self._earning(filled.box, filled.points)
            usual = [plain] if plain else reversed(self.plainest(filled.box).values())
            entries = [*usual, *(Enter(roll, name) for roll in alike)]
        return [(entry, Move("enter", entry_arguments(self._spec, entry))) for entry in entries]

    def most_met(self, game: Witness, claims: Sequence[Claim], setting: Setting) -> list[Claim]:
        """Those that the game meets, once each box has been put right whose claim spoils none."""

        def met_by(game: Witness) -> list[Claim]:
            facts = self.facts(game, setting)
            return [claim for claim in claims if claim.holds(facts)]

        met = met_by(game)
        for claim in claims:
            if isinstance(claim, Filled) and claim not in met and not setting.order:
                other = self._with_box(game, claim)
                if other and set(more := met_by(other)) > set(met):
                    game, met = other, more
        return met

    def _with_box(self, game: Witness, filled: Filled) -> Witness | None:
        """The game with plain dice for the claim's points, if it is still legal."""
        new = self._earning(filled.box, filled.points)
        if not new or self._level != Level.CARD:
            return None
        entries = tuple(({entry.box: entry for entry in game.entries} | {new.box: new}).values())
        moves = (Move("enter", entry_arguments(self._spec, entry)) for entry in entries)
        positions = tuple(accumulate(moves, self.machine.after, initial=self.machine.start))
        is_refused = any(before is after for before, after in pairwise(positions))
        return None if is_refused else Witness(entries, positions)

    def _is_playable(self, game: Witness) -> bool:
        moves = (Move("enter", entry_arguments(self._spec, entry)) for entry in game.entries)
        return play(self.machine, moves).is_whole

    # ---- With the solver

    def start_a_card(self) -> None:
        """So that no card's verdict depends on what the one before it needed."""
        self._level = Level.CARD

    def game(self, claims: Sequence[Claim], setting: Setting, budget: Budget) -> Witness | None:
        """None if it is proved that no game meets the claims. Raises `Undecided`."""
        if likely := next(self.likely_games(claims, setting), None):
            return likely
        found = self.solved(claims, setting, budget)
        # Unless the card says so, its game is not to earn a bonus.
        while found and not any(isinstance(c, Summed) and c.kind == "total" for c in claims):
            total = self.facts(found, setting).quantities["total"]
            if not (lower := self.solved(claims, setting, budget, below=total)):
                break
            found = lower
        if not found or self._is_playable(found):
            return found
        if self._level == Level.GAME:
            raise Unplayable
        self._level = Level.GAME
        return self.game(claims, setting, budget)

    def solved(
        self, claims: Sequence[Claim], setting: Setting, budget: Budget, below: int | None = None
    ) -> Witness | None:
        """The same by the solver alone. Its game is legal on the card, but may be unplayable."""
        question = frozenset(claims), setting
        if question in self._ruled_out:
            return None
        moves = self._solver(self._level).moves(claims, setting, below, budget)
        if moves is None:
            self._ruled_out |= {question} if below is None else set()
            return None
        if self._level == Level.GAME:
            # The formula lets a turn do more than a real one can.
            if not play(self.machine, moves).is_whole:
                raise Unplayable
            moves = entries_of(self.machine, moves)
        positions = [self.machine.start]
        for move in moves:
            positions.append(self.machine.after(positions[-1], move))
        entries = (step_of(self.machine, move) for move in moves)
        game = Witness(tuple(e for e in entries if isinstance(e, Enter)), tuple(positions))
        facts = self.facts(game, setting)
        if any(a is b for a, b in pairwise(positions)) or not all(c.holds(facts) for c in claims):
            raise BackEndsDisagree(f"{moves} does not end in {claims}")
        return game


class _Solver:
    """Every game as one formula, which z3 keeps from one question to the next."""

    def __init__(self, machine: Machine, level: Level) -> None:
        # Most cards need no solver, and z3 is slow to load.
        from yahtzee_oracle.proving.any_turn import Entry, RoughTurn
        from yahtzee_oracle.proving.search import Search
        from yahtzee_oracle.proving.solver import Query

        search = Search(machine)
        self._spec, self._lemmas = machine.spec, search.lemmas
        self._game = search.games(Entry if level == Level.CARD else RoughTurn)
        known = self._lemmas.facts(self._game.end, level)
        self._query = Query([*self._game.constraints, *known])
        self._facts = cache(self._facts_with)

    def moves(
        self, claims: Sequence[Claim], setting: Setting, below: int | None, budget: Budget
    ) -> list[Move] | None:
        game, facts = self._game, self._facts(setting.written, bool(setting.order))
        assumed: list[Term] = [claim.holds(facts) for claim in claims]
        assumed += [terms.less(game.times[a], game.times[b]) for a, b in pairwise(setting.order)]
        if below is not None:
            assumed.append(terms.less(facts.quantities["total"], below))
        if model := self._query.satisfy(budget, assumed):
            return game.moves(model)
        if not self._covers_every_game:
            raise Undecided
        return None

    @cached_property
    def _covers_every_game(self) -> bool:
        lemmas = self._lemmas
        if self._game.level == Level.GAME:
            return bool(lemmas.each_box_chosen_once)
        return bool(lemmas.each_box_once) and lemmas.played_level(Level.CARD) == Level.CARD

    def _facts_with(self, written: tuple[tuple[int, int], ...], in_order: bool) -> Facts:
        spec, game, points = self._spec, self._game, dict(written)
        total, score, as_written = spec.observed["total"], spec.observed["score"], game.end
        if isinstance(score, Read):
            cells = tuple(points.get(box, own) for box, own in enumerate(game.end.value(score)))
            as_written = game.end.having({score.state: cells})
        before = {box: game.before(box) for box in range(len(spec.boxes)) if in_order}
        return Facts(
            game.end.value(spec.observed["filled"]),
            game.end.value(score),
            {box: turn.dice.counts for box, turn in enumerate(game.turns)},
            {box: world.value(total) for box, world in before.items()},
            {
                box: game.turns[box].fill(world, box)[1].value(total)
                for box, world in before.items()
            },
            quantities(spec, as_written.value),
        )
