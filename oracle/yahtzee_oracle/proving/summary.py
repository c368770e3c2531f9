"""Proves that a rule set's summary loses nothing, which a sweep over summaries rests on."""

from dataclasses import replace

from yahtzee_oracle import cache
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.backends.symbolic import World, same, unknown_arguments
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Expr, Level, Spec, Summary
from yahtzee_oracle.proving.any_game import AnyGame
from yahtzee_oracle.proving.any_turn import Entry
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.goals import Unknown
from yahtzee_oracle.proving.inquiry import KINDS_OF_TURN, OVER_WHOLE_GAMES, covering_proof, shorten
from yahtzee_oracle.proving.lemmas import attempt
from yahtzee_oracle.proving.playable import entries_of, play
from yahtzee_oracle.proving.results import Result, undisputed
from yahtzee_oracle.proving.search import FROM_INVARIANTS, Search
from yahtzee_oracle.proving.solver import satisfy

NAME = "summary_loses_nothing"


def prove_summary(search: Search, summary: Summary, budget: Budget) -> Result:
    """Two cards with the same summary answer every move alike."""
    spec, lemmas, rule = search.spec, search.lemmas, replace(summary.rule, name=NAME)
    parameters = spec.actions["enter"].parameters
    arguments = unknown_arguments(parameters)
    now = build.snapshot("summary", summary.parts, rule.place)
    future = _future(spec, now)

    def told_apart(one: World, other: World) -> list[Term]:
        return [
            *lemmas.facts(one, Level.CARD),
            *lemmas.facts(other, Level.CARD),
            same(one.value(now), other.value(now)),
            terms.not_(same(one.value(future, arguments), other.value(future, arguments))),
        ]

    cards = lemmas.world(Level.CARD), lemmas.start.anywhere(spec.states, "other.")
    if proof := attempt(FROM_INVARIANTS, [told_apart(*cards)], budget.share(0.5)):
        return undisputed(rule, proof)
    unknown = undisputed(rule, Unknown((FROM_INVARIANTS, OVER_WHOLE_GAMES)))
    machine = search.machine
    for kind in KINDS_OF_TURN if Level.GAME in spec.levels else [Entry]:
        games = search.games(kind), AnyGame(lemmas, kind, "other.")
        query = [*games[0].constraints, *games[1].constraints]
        query += told_apart(games[0].end, games[1].end)
        try:
            model = satisfy(query, budget)
        except Undecided:
            return unknown
        if model is None:
            # A sweep stands one card for all with its summary, and may not pick a playable one.
            proof = covering_proof(lemmas, games[0], query, Level.CARD, budget)
            return undisputed(rule, proof) if proof and kind is Entry else unknown
        model, _ = shorten(query, model, games, budget.share(0.05))
        last = Move("enter", tuple(map(model.value, arguments.values())))
        both = [play(machine, game.moves(model)) for game in games]
        summaries = {machine.function(now)(played.end) for played in both}
        futures = {machine.function(future, parameters)(p.end, *last.arguments) for p in both}
        if all(played.is_whole for played in both) and len(summaries) == 1 and len(futures) > 1:
            note = (
                "These two games have the same summary before their last turn, but that turn tells"
                " them apart. Add what they differ in, with `override summary`."
            )
            shown = tuple((*entries_of(machine, played.moves), last) for played in both)
            return Result(rule, "refuted", "by two games", note, shown, played=both[0].moves)
    return unknown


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
        result = prove_summary(search, spec.summary, Budget())
        if result.verdict != "proved":
            raise InputError(
                f"the summary at {result.rule.place} is not proved to lose nothing under"
                f" `{spec.name}` (the verdict is {result.verdict}). Run `yahtzee-spec prove` on"
                " this rule set to see why, and restate it with `override summary`."
            )
        if not search.lemmas.each_box_once:
            raise InputError(f"`{spec.name}` is not proved to fill each box only once")
        cache.store(NAME, spec.digest, b"proved")
    return spec.summary
