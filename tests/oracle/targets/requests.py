"""Requests that the tests of targets share."""

from yahtzee_oracle.game.steps import Choose, Enter, New, Roll, Score

NEW = New()
ENTER = Enter((1, 2, 3, 4, 5), "chance")
ROLL = Roll((False,) * 5, (6, 5, 4, 3, 2))
CHOOSE = Choose("chance")


def score(first):
    return Score((first, 1, 1, 1, 1), "chance")


def trouble_at_the_three(target):
    """Runs scripts of which one has a 3. That request, and no other, must be in trouble."""
    scripts = [[score(1), score(2)], [score(4), score(3), score(5)], [score(6)]]
    with target:
        outcomes = list(target.run(scripts))
    points = [[reply.points for reply in outcome.replies] for outcome in outcomes]
    assert points == [[1, 2], [4], [6]]
    before, troubled, after = (outcome.trouble for outcome in outcomes)
    assert (before, bool(troubled), after) == (None, True, None)
    return troubled
