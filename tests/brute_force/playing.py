"""Plays every game of a small rule set, move by move. It imports nothing from the tool."""

from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from tests.brute_force.small_rules import BOXES

HOLDS = list(product((False, True), repeat=2))
FUNCTIONS = {
    **{box: box for box in BOXES},
    "true": True,
    "pips": lambda dice: sum(dice.values()),
    "showing": lambda dice, face: [*dice.values()].count(face),
    "alike": lambda dice, n: n == 1 or dice[1] == dice[2],
}


class State(NamedTuple):
    scores: tuple = (None,) * len(BOXES)
    streak: int = 0
    saved: int = 0
    dice: tuple = (1, 1)
    throws: int = 0


@cache
def compiled(text):
    return compile(text.replace("/", "//"), text, "eval")


def numbered(entries):
    return dict(enumerate(entries, 1))


class BruteForce:
    def __init__(self, rules):
        self.rules = rules
        self.rolls = list(product(range(1, rules.faces + 1), repeat=2))
        for method in (self.names, self.moves, self.mean):
            setattr(self, method.__name__, cache(method))

    def names(self, state):
        """All that an expression can mention."""
        score = {box: points or 0 for box, points in zip(BOXES, state.scores, strict=True)}
        filled = {box: each is not None for box, each in zip(BOXES, state.scores, strict=True)}
        names = FUNCTIONS | state._asdict() | {"score": score, "filled": filled}
        names |= {"dice": numbered(state.dice), "turns": sum(filled.values())}
        names |= {"upper_subtotal": score["ones"], "total_is_odd": sum(score.values()) % 2 == 1}
        names["throw_left"] = state.throws < self.rules.throws + state.saved
        names["total"] = sum(score.values()) + eval(compiled(self.rules.bonus), names)
        names["over"] = eval(compiled(self.rules.over), names)
        return names

    def value(self, text, state, **given):
        return eval(compiled(text), self.names(state), given)

    # ---- Moves. A refused one gives None.

    def points(self, dice, box, throw):
        worth = self.value(getattr(self.rules, box), State(), dice=numbered(dice))
        return worth + self.rules.served * (throw == 1)

    def enter(self, state, dice, box, throw=None):
        given, at = {"dice": numbered(dice), "box": box}, BOXES.index(box)
        if self.value(f"over or filled[box] or not ({self.rules.may_enter})", state, **given):
            return None
        scores = (*state.scores[:at], self.points(dice, box, throw), *state.scores[at + 1 :])
        return state._replace(scores=scores, streak=self.value(self.rules.streak, state, **given))

    def roll(self, state, hold, faces):
        may_hold = not any(hold) or (state.throws > 0 and not all(hold))
        allowed = f"not over and throw_left and ({self.rules.may_roll})"
        if not (may_hold and self.value(allowed, state, hold=numbered(hold))):
            return None
        dice = tuple(pair[not held] for *pair, held in zip(state.dice, faces, hold, strict=True))
        return state._replace(dice=dice, throws=state.throws + 1)

    def choose(self, state, box):
        if state.throws == 0 or not self.value(self.rules.may_choose, state, box=box):
            return None
        entered = self.enter(state, state.dice, box, state.throws)
        return entered and entered._replace(throws=0, saved=self.value(self.rules.saved, state))

    def moves(self, state):
        """For each legal hold or box, the states that follow, all as likely as each other."""
        found = {box: [self.choose(state, box)] for box in BOXES}
        for hold in HOLDS:
            if self.roll(state, hold, self.rolls[0]):
                found[hold] = [self.roll(state, hold, faces) for faces in self.rolls]
        return {move: states for move, states in found.items() if states[0]}

    def replay(self, steps):
        """The last reply to steps of the protocol, and the state then."""
        reply, state = self.shown(State()), State()
        for step in steps:
            assert reply is not None, f"a move before the last is refused: {steps}"
            op, arguments = step["op"], {k: v for k, v in step.items() if k != "op"}
            if op == "score":
                return self.points(step["dice"], step["box"], step.get("throw")), state
            after = State() if op == "new" else getattr(self, op)(state, **arguments)
            reply, state = after and self.shown(after), after or state
        return reply, state

    def shown(self, state):
        return self.value("total, upper_subtotal, over", state), state.throws > 0 and state.dice

    # ---- Every game

    @cached_property
    def states(self):
        found, seen = [State()], {State()}
        for state in found:
            news = {after for states in self.moves(state).values() for after in states} - seen
            found += sorted(news, key=str)
            seen |= news
        return found

    def mean(self, state):
        """The final total to expect under the best play."""
        if self.value("over", state):
            return self.value("total", state)
        return max(sum(map(self.mean, each)) / len(each) for each in self.moves(state).values())


def play_alike(a, b):
    """Whether the two give the same replies in every game of throws and choices."""
    found = [(State(), State())]
    seen = set(found)
    for one, other in found:
        moves, others = a.moves(one), b.moves(other)
        if a.shown(one) != b.shown(other) or moves.keys() != others.keys():
            return False
        news = {pair for move in moves for pair in zip(moves[move], others[move], strict=True)}
        found += news - seen
        seen |= news
    return True


def score_alike(a, b):
    entries = product(a.rolls, BOXES, (1, 2))
    return all(a.points(*entry) == b.points(*entry) for entry in entries)
