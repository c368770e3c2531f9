from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.protocol.requests import Vocabulary, step_from


def replies_to(machine, steps):
    """The oracle's replies to steps, both as JSON."""
    vocabulary = Vocabulary.of(machine.spec)
    return [r.as_json() for r in replies(machine, [step_from(s, vocabulary) for s in steps])]
