"""A console game of our own, for the tests that play its first turn."""

from tests.oracle.targets.binding.shapes import NAMES, program, wrong_boxes
from yahtzee_oracle.targets.binding import bind

SCORERS = "def {identifier}(d): return {points}"
GAME = """
import random
NAMES = %r
SCORERS = [%s]
def throw():
    return [random.randint(1, 6) for _ in range(5)]
def turn(card):
    d = throw()
    for _ in range(2):
        if input(f"{d} Throw again? (yes/nope) ") == "nope":
            break
        d = [random.randint(1, 6) if input("This one? ") == "yes" else face for face in d]
    for number, name in enumerate(NAMES, 1):
        print(f"{number}. {name}")
    at = int(input("Which box? ")) - 1
    earned = SCORERS[at](d)
    card[NAMES[at]] = earned
def main():
    cards = {}
    while len(cards) < 2:
        cards[input("Name? ")] = dict.fromkeys(NAMES)
    for _ in NAMES:
        for card in cards.values():
            turn(card)
if __name__ == "__main__":
    main()
""" % (NAMES, ", ".join(name.lower().replace(" ", "_") for name in NAMES))  # noqa: UP031
MENU = "for number, name"
WRITING = "card[NAMES[at]] = earned"


def game(*faults, **slips):
    text = program(SCORERS, *faults) + GAME
    for right, wrong in slips.items():
        assert right in text
        text = text.replace(right, wrong)
    return text


def outcome(path):
    """The boxes that are left unchecked, that are checked by playing, and that are wrong."""
    with bind(path) as binding:
        played = {box for box, call in binding.calls.items() if "program.play(" in call}
        return set(binding.unbound_boxes), played, wrong_boxes(binding)
