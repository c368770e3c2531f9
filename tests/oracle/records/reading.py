from yahtzee_oracle.protocol.requests import Vocabulary
from yahtzee_oracle.records.reader import RecordFile
from yahtzee_ref import BOXES


def read_from(folder, content, boxes=BOXES, dice=5):
    path = folder / "game.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return RecordFile(path).read(Vocabulary(boxes, dice, 6))


def all_turns(record):
    return [turn for game in record.games for turn in game.turns]


def turns(record):
    """Each turn's dice, its box and its last number."""
    return [
        ("".join(map(str, turn.step.dice)), turn.step.box, [None, *turn.numbers.values()][-1])
        for turn in all_turns(record)
    ]
