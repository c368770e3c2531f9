"""The check's cases as one JSON object, with a case a line so that two files compare well."""

from collections.abc import Iterator, Sequence

from msgspec.json import encode

from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.requests import PROTOCOL

VERSION = 1


def vectors(suite: Suite, levels: Sequence[Level], progress: Progress) -> Iterator[bytes]:
    """The file, in pieces. One level's cases are the very ones that it has among all levels."""
    spec = suite.machine.spec
    heading = {
        "version": VERSION,
        "protocol": PROTOCOL,
        "rules": spec.name,
        "dice": spec.dice.count,
        "faces": len(spec.dice.faces),
        "boxes": spec.boxes,
        "levels": list(map(str, levels)),
        "seed": suite.seed,
    }
    yield encode(heading).removesuffix(b"}") + b',"cases":['
    parts = [part for level in levels for part in suite.parts(suite.levels) if part.level == level]
    separator = b"\n"
    for done, part in enumerate(parts):
        progress(f"{part.level}: {part.what}", done, len(parts))
        kind = {"level": str(part.level), "method": part.method}
        for case in part:
            yield separator + encode({**kind, "requests": case.script, "replies": case.expected})
            separator = b",\n"
    yield b"\n]}\n"
