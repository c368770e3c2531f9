"""The shipped rule sets that a record may have been kept under, if it fails under its own."""

from collections.abc import Sequence
from contextlib import suppress

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import cached_json
from yahtzee_oracle.check.diagnose.variants import shipped_rule_set
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.steps import box_of
from yahtzee_oracle.language import files
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.protocol.requests import Vocabulary
from yahtzee_oracle.records.reader import RecordFile
from yahtzee_oracle.replay.audit import Audit
from yahtzee_oracle.replay.cards import Card
from yahtzee_oracle.replay.stated import StatedGame
from yahtzee_oracle.replay.verdicts import GameVerdict, foreign_turn, leaves_play_open
from yahtzee_oracle.replay.witnesses import WitnessSearch


def rule_set_that_reads(file: RecordFile) -> str | None:
    """One that has the file's boxes and dice. A base game has a shorter name than its variants."""
    names: dict[Vocabulary, str] = {}
    for name, vocabulary in sorted(_vocabularies().items(), key=lambda each: len(each[0])):
        names.setdefault(vocabulary, name)
    for vocabulary, name in names.items():
        with suppress(InputError):
            file.read(vocabulary)
            return name
    return None


def rule_sets_followed(spec: Spec, games: Sequence[tuple[GameVerdict, StatedGame]]) -> list[str]:
    of_cards = (f.rule.name for verdict, _ in games if verdict.is_witness for f in verdict.findings)
    if any(rule in ("total", *spec.bonus_parts) for rule in of_cards):
        return []  # A card that is added up wrongly is not worth loading other rules for.
    # A failing game rules most of them out at once.
    failing_first = [stated for _, stated in sorted(games, key=lambda pair: not pair[0].findings)]
    used = {box_of(turn.step) for each in failing_first for turn in each.game.turns} - {None}
    own = Vocabulary.of(spec)
    return [
        name
        for name, other in _vocabularies().items()
        if (other.dice, other.faces) == (own.dice, own.faces)
        and used <= set(other.boxes)
        and files.source_at(files.shipped_path(name)).text != spec.sources[-1].text
        and _is_followed(shipped_rule_set(name).machine, failing_first)
    ]


def _is_followed(machine: Machine, games: Sequence[StatedGame]) -> bool:
    """Whether all the games are shown to be right under these rules. No solver is asked."""
    search = WitnessSearch(machine)
    for stated in games:
        if foreign_turn(machine.spec, stated.game):
            return False
        if not stated.lacks_dice and not Audit(machine, stated).slips:
            continue
        if not (stated.lacks_dice or leaves_play_open(machine.spec, stated)):
            return False
        card = Card(machine, stated)
        if card.repeated or not next(search.likely_games(card.claims, card.setting), None):
            return False
    return True


def _vocabularies() -> dict[str, Vocabulary]:
    """They are kept in the cache, as loading every rule set takes a second."""

    def derive() -> dict[str, Vocabulary]:
        return {n: Vocabulary.of(shipped_rule_set(n).machine.spec) for n in files.shipped_names()}

    texts = (path.read_text("utf-8") for path in sorted(files.SHIPPED.rglob(f"*{files.SUFFIX}")))
    stored = cached_json("vocabularies", "".join(texts), derive)
    return {name: Vocabulary(tuple(boxes), *rest) for name, (boxes, *rest) in stored.items()}
