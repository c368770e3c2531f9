"""Theorems about a small rule set, drawn so that many are true and many only just false."""

from dataclasses import dataclass

from tests.brute_force.small_rules import BOXES

OF_THE_CARD = ["total", "turns", "streak", "score[ones]", "score[middle]", "score[last]"]
OF_THE_TURN = ["throws", "saved", "pips(dice)", "dice[1]", "throws + saved + turns"]
MOMENTS = ["true", "over", "not over", "filled[last]", "not filled[ones]", "throws > 1"]


@dataclass(frozen=True)
class Theorem:
    kind: str
    condition: str
    measure: str = ""
    bound: int = 0
    parameter: str = ""  # `n` or `box`
    values: tuple = (None,)

    def declared(self, name):
        type = "Box" if self.parameter == "box" else f"{self.values[0]}..{self.values[-1]}"
        body = {"always": self.condition, "sometimes": f"sometimes {self.condition}"}.get(
            self.kind, f"{self.kind} {self.measure} is {self.bound} when {self.condition}"
        )
        return f"theorem {name}{f'({self.parameter}: {type})' if self.parameter else ''}: {body}\n"

    def holds_at(self, game, state, value):
        return game.value(self.condition, state, **{self.parameter: value})

    def measured(self, game, value):
        states = (state for state in game.states if self.holds_at(game, state, value))
        return {game.value(self.measure, state, **{self.parameter: value}) for state in states}

    def extreme(self, game, value):
        return (max if self.kind == "highest" else min)(self.measured(game, value), default=None)

    def failing_values(self, game):
        """The values of the parameter for which it is false."""
        if self.measure:
            return [value for value in self.values if self.extreme(game, value) != self.bound]
        test = all if self.kind == "always" else any
        return [v for v in self.values if not test(self.holds_at(game, s, v) for s in game.states)]


def theorems_about(game, random):
    def some_measure():
        return random.choice(random.choice([OF_THE_CARD, OF_THE_CARD, OF_THE_TURN]))

    def values_of(measure):
        return sorted({game.value(measure, state) for state in game.states})

    def some_equation():
        measure = some_measure()
        return f"{measure} == {random.choice(values_of(measure))}"

    def some_condition():
        return f"{random.choice(MOMENTS)} and {some_equation()} and {some_equation()}"

    def near_the_truth(theorem):
        truth = theorem.extreme(game, random.choice(theorem.values)) or 0
        return Theorem(**vars(theorem) | {"bound": max(0, truth + random.choice([-1, 0, 0, 1]))})

    found = [Theorem("always", f"not ({some_condition()})") for _ in range(3)]
    found += [Theorem("sometimes", some_condition()) for _ in range(2)]
    for measure in ("total", some_measure()):
        values = tuple(range(values_of(measure)[-1] + random.choice([1, 1, 3])))
        condition = f"{random.choice(MOMENTS)} and {measure} == n"
        found.append(Theorem("sometimes", condition, parameter="n", values=values))
    found.append(Theorem("always", f"score[box] != {random.randrange(7)}", "", 0, "box", BOXES))
    for kind in ("highest", "lowest"):
        found.append(near_the_truth(Theorem(kind, random.choice(MOMENTS), some_measure())))
        found.append(near_the_truth(Theorem(kind, "filled[box]", "score[box]", 0, "box", BOXES)))
    found.append(near_the_truth(Theorem("highest", "true", "total")))
    return found
