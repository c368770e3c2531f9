"""House rules and other shipped rule sets, as explanations of what a target does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.cases import MACHINES_REMEMBERED, Case, Player
from yahtzee_oracle.conformance.comparing import agrees
from yahtzee_oracle.conformance.findings import Citation
from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.language.source import RuleError
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.protocol.messages import Reply

HOUSE = files.SHIPPED / "house"


class Variant(NamedTuple):
    citation: Citation
    machine: Machine

    def gives(self, case: Case, replies: Iterable[Reply], ignoring: str = "") -> bool:
        """Whether these are its replies to the case, as far as they go."""
        spec = self.machine.spec
        if case.level not in (Level.SCORE, *spec.levels):
            return False
        player = Player(self.machine, case.level)
        sent = player.case
        for at, (request, reply) in enumerate(zip(case.script, replies, strict=False)):
            if request.get("box", spec.boxes[0]) not in spec.boxes:
                return False
            if at >= len(sent.script):
                player.send(request)
            if at >= len(sent.script):
                break  # It leaves this move open.
            if not agrees({k: v for k, v in sent.expected[at].items() if k != ignoring}, reply):
                return False
        return True


@lru_cache(MACHINES_REMEMBERED)
def house_rules(spec: Spec) -> list[Variant]:
    """The rule set under each house rule that applies to it."""
    return list(_house_rules(spec))


def _house_rules(spec: Spec) -> Iterator[Variant]:
    for path in sorted(HOUSE.glob(f"*{files.SUFFIX}")):
        source = files.source_at(path)
        heading = takewhile(lambda line: line.startswith("##"), source.text.splitlines())
        sentence = " ".join(line.lstrip("# ") for line in heading)
        with suppress(RuleError):
            machine = Machine(spec_from(*spec.sources, source))
            yield Variant(Citation(path.stem, sentence, source.name), machine)


@lru_cache(1)
def shipped_rule_sets() -> list[Variant]:
    specs = map(load_spec, files.shipped_names())
    return [Variant(Citation(s.name, s.description, s.sources[-1].name), Machine(s)) for s in specs]
