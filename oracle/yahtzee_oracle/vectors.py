"""The check's cases as one JSON object, with a case a line so that two files compare well."""

from collections.abc import Iterator

from yahtzee_oracle.conformance.checker import require_level
from yahtzee_oracle.conformance.suite import Suite
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.lines import encode
from yahtzee_oracle.protocol.messages import PROTOCOL

VERSION = 1


def vectors(suite: Suite, level: str | None, progress: Progress) -> Iterator[str]:
    """The text, in pieces. One level's cases are the very ones that it has among all levels."""
    spec = suite.machine.spec
    levels = [require_level(spec, level)] if level else suite.levels
    heading = {
        "version": VERSION,
        "protocol": PROTOCOL,
        "rules": spec.name,
        "boxes": spec.boxes,
        "levels": list(map(str, levels)),
        "seed": suite.seed,
    }
    yield encode(heading).removesuffix("}") + ',"cases":['
    parts = [part for part in suite.parts(suite.levels) if part.level in levels]
    separator = "\n"
    for done, part in enumerate(parts):
        progress(f"{part.level}: {part.what}", done, len(parts))
        kind = {"level": str(part.level), "method": part.method}
        for case in part:
            yield separator + encode(kind | {"requests": case.script, "replies": case.expected})
            separator = ",\n"
    yield "\n]}\n"
