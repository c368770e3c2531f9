"""Proves that a rule set's summary loses nothing, which a sweep over summaries rests on."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TypeAlias

from yahtzee_oracle import cache
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.backends.symbolic import World, same, unknown_arguments
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Do, Expr, Level, Spec, Summary, statements
from yahtzee_oracle.proving.any_game import AnyGame
from yahtzee_oracle.proving.any_turn import Entry
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.goals import Unknown
from yahtzee_oracle.proving.lemmas import Proof, attempt
from yahtzee_oracle.proving.playable import THROWS_TRIED, after_all, entries_of, play
from yahtzee_oracle.proving.refinement import (
    KINDS_OF_TURN,
    OVER_WHOLE_GAMES,
    covering_proof,
    shorten,
)
from yahtzee_oracle.proving.results import Result, without_counterexample
from yahtzee_oracle.proving.search import FROM_INVARIANTS, Search
from yahtzee_oracle.proving.solver import Model, satisfy

NAME = "summary_loses_nothing"
UNKNOWN = Unknown((FROM_INVARIANTS, OVER_WHOLE_GAMES))
TOLD_APART = (
    "These two games have the same summary before their last turn, but that turn tells them"
    " apart. Add what they differ in, with `override summary`."
)

Game: TypeAlias = tuple[Move, ...]
Outcome: TypeAlias = Proof | Unknown | tuple[Game, Game]


def prove_summary(search: Search, summary: Summary, budget: Budget) -> Result:
    """Two cards with the same summary answer every move alike: entries, throws and choices."""
    rule, proofs = replace(summary.rule, name=NAME), []
    for level in (level for level in search.spec.levels if level <= Level.GAME):
        outcome = _TwoCards(search, summary, level).compared(budget)
        if isinstance(outcome, tuple):
            played = play(search.machine, outcome[0]).moves
            return Result(rule, "refuted", "by two games", TOLD_APART, outcome, played=played)
        if isinstance(outcome, Unknown):
            return without_counterexample(rule, outcome)
        proofs.append(outcome)
    is_direct = all(proof.method == FROM_INVARIANTS for proof in proofs)
    obligations = tuple(obligation for proof in proofs for obligation in proof.obligations)
    return without_counterexample(
        rule, Proof(FROM_INVARIANTS if is_direct else OVER_WHOLE_GAMES, obligations)
    )


class _TwoCards:
    """Looks for two cards with one summary that the moves of a level tell apart."""

    def __init__(self, search: Search, summary: Summary, level: Level) -> None:
        self.search, self.level = search, level
        spec, place = search.spec, summary.rule.place
        self.actions = spec.moves_of(level)
        self.parameters = tuple(p for action in self.actions for p in action.parameters)
        self.arguments = unknown_arguments(self.parameters)
        self.summary = build.snapshot("summary", summary.parts, place)
        self.future = _future(spec, self.summary) if level == Level.CARD else _read_by_turn(spec)
        # Both cards meet the same state of the turn.
        anywhere = search.lemmas.world(level)
        self.turn = {s: value for s, value in anywhere.state.items() if s.level > Level.CARD}

    def compared(self, budget: Budget) -> Outcome:
        search, lemmas = self.search, self.search.lemmas
        cards = lemmas.world(self.level), lemmas.start.anywhere(search.spec.states, "other.")
        if proof := attempt(FROM_INVARIANTS, [self._told_apart(*cards)], budget.share(0.5)):
            return proof
        for kind in KINDS_OF_TURN if Level.GAME in search.spec.levels else [Entry]:
            games = search.games(kind), AnyGame(lemmas, kind, "other.")
            query = [*games[0].constraints, *games[1].constraints]
            query += self._told_apart(games[0].end, games[1].end)
            try:
                model = satisfy(query, budget)
            except Undecided:
                break
            if model is None:
                # The solver lets one card stand for all with its summary, and it may be a card that
                # no turn can make. So only a proof over all entries will do.
                proof = covering_proof(lemmas, games[0], query, self.level, budget)
                return proof if proof and kind is Entry else UNKNOWN
            model, _ = shorten(query, model, games, budget.share(0.05))
            if found := self._played(model, games):
                return found
        return UNKNOWN

    def _told_apart(self, *cards: World) -> list[Term]:
        one, other = worlds = [card.having(self.turn) for card in cards]
        same_future = same(*(world.value(self.future, self.arguments) for world in worlds))
        facts = (fact for world in worlds for fact in self.search.lemmas.facts(world, self.level))
        same_summary = same(one.value(self.summary), other.value(self.summary))
        return [*facts, same_summary, terms.not_(same_future)]

    def _played(self, model: Model, games: Sequence[AnyGame]) -> tuple[Game, Game] | None:
        """The model's two games, each with a last turn in which the oracle tells them apart."""
        machine, spec = self.search.machine, self.search.spec
        one, other = both = [play(machine, game.moves(model)) for game in games]
        carried = [build.read(state, state.rule.place) for state in spec.carried_states]
        shared = [self.summary, *(carried if self.level == Level.GAME else [])]
        if any(machine.function(e)(one.end) != machine.function(e)(other.end) for e in shared):
            return None
        given = {name: model.value(argument) for name, argument in self.arguments.items()}
        moves = [
            Move(a.rule.name, tuple(given[p.name] for p in a.parameters)) for a in self.actions
        ]
        if self.level == Level.CARD:
            future = machine.function(self.future, self.parameters)
            if future(one.end, *given.values()) == future(other.end, *given.values()):
                return None
            first, second = ((*entries_of(machine, each.moves), *moves) for each in both)
            return first, second
        on_table = self.search.lemmas.dice_on_the_table
        dice = model.value(self.turn[on_table[0]]) if on_table else given["faces"]
        throw = Move("roll", (spec.dice.nothing_held, dice))
        for throws, move in product(range(THROWS_TRIED + 1), moves):
            turn = [*[throw] * throws, move]
            if self._result_of_turn(one.end, turn) != self._result_of_turn(other.end, turn):
                return (*one.moves, *turn), (*other.moves, *turn)
        return None

    def _result_of_turn(self, start: Position, turn: list[Move]) -> object:
        """Whether a turn is allowed, and if so what it earns and leaves for later turns."""
        machine, spec = self.search.machine, self.search.spec
        if (end := after_all(machine, start, turn)) is None:
            return None
        carried = [end[spec.states.index(state)] for state in spec.carried_states]
        gain = machine.observe(end, "total") - machine.observe(start, "total")
        return gain, carried, machine.function(self.summary)(end)


def _read_by_turn(spec: Spec) -> Expr:
    """Each value that `roll` and `choose` work out, beside the entry that they make."""
    values = [expr for action in spec.moves_of(Level.GAME) for expr in action.expressions]
    entries = [
        s.move for a in spec.moves_of(Level.GAME) for s in statements(a.body) if isinstance(s, Do)
    ]
    own = [part for value in values for part in (value.children if value in entries else [value])]
    return build.snapshot("turn", own, spec.actions["choose"].rule.place)


def _future(spec: Spec, summary: Expr) -> Expr:
    """All that a sweep takes from a card: whether the game is over, and what an entry does."""
    enter, place = spec.actions["enter"], summary.place
    move = build.move(enter)
    written = build.index(spec.observed["score"], enter.parameters[1], place)
    points = build.cases([(move, build.after(move, written, place))], build.number(0, place), place)
    gains = (build.gain(move, sum) for sum in (spec.observed["total"], *spec.bonus_parts.values()))
    parts = (spec.observed["over"], move, points, *gains, build.after(move, summary, place))
    return build.snapshot("future", parts, place)


def require_proved_summary(machine: Machine) -> Summary:
    """The summary, once it is proved to lose nothing and no game is proved to refill a box."""
    spec = machine.spec
    if spec.summary is None:
        raise InputError(
            f"`{spec.name}` declares no summary of its card. Add a `summary` line that lists all"
            " that the rest of a game depends on."
        )
    if cache.load(NAME, spec.digest) is None:
        search = Search(machine)
        outcome = _TwoCards(search, spec.summary, Level.CARD).compared(Budget())
        if not isinstance(outcome, Proof):
            why = (
                "The solver could not tell."
                if isinstance(outcome, Unknown)
                else "Two games with one summary go on differently, as `prove` shows."
            )
            raise InputError(
                f"the summary at {spec.summary.rule.place} is not proved to lose nothing under"
                f" `{spec.name}`. {why} A summary must list all that the rest of a game depends on."
                " A bonus at 70, for one, needs `override summary filled, min(upper_subtotal, 70)`."
            )
        if not search.lemmas.each_box_once:
            raise InputError(f"`{spec.name}` is not proved to fill each box only once")
        cache.store(NAME, spec.digest, b"proved")
    return spec.summary
