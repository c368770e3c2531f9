"""A game to write sheets of, and short views of a report."""

from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
# The dice, the box, its points and the running total. The sixth turn earns the upper bonus.
TURNS = [
    ("11123", "Ones", 3, 3),
    ("22245", "Twos", 6, 9),
    ("33316", "Threes", 9, 18),
    ("44412", "Fours", 12, 30),
    ("55512", "Fives", 15, 45),
    ("66612", "Sixes", 18, 98),
    ("33345", "3 of a Kind", 18, 116),
    ("44442", "4 of a Kind", 18, 134),
    ("22333", "Full House", 25, 159),
    ("12344", "Sm. Straight", 30, 189),
    ("23456", "Lg. Straight", 40, 229),
    ("55555", "Yahtzee", 50, 279),
    ("66543", "Chance", 24, 303),
]
CARD = {box: points for _, box, points, _ in TURNS}


def rows(pattern, turns=TURNS, **more):
    return [
        pattern.format(*dice, dice=dice, box=box, points=points, total=total, n=n, **more)
        for n, (dice, box, points, total) in enumerate(turns, 1)
    ]


def card(changes=None, **more):
    """A card without dice. The header is line 1, Ones line 2, and further rows start at line 15."""
    entries = CARD | (changes or {}) | {key.replace("_", " "): n for key, n in more.items()}
    return ["Box,Points", *(f"{box},{'' if n is None else n}" for box, n in entries.items())]


def found(run):
    assert run.status == bool(run.json["findings"])
    assert run.json["verdict"] == ("fails" if run.status else "conforms")
    return [(finding["line"], finding["rule"]) for finding in run.json["findings"]]


def games(run):
    assert run.status != 2, run.err
    return [(game["name"], game["verdict"], game["total"]) for game in run.json["games"]]


def totals(run):
    """Of games that must all be right."""
    assert run.status == 0, run.err or run.json["findings"]
    return [game["total"] for game in run.json["games"]]
