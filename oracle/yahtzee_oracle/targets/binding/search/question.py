"""What the search is told, and what it answers. Both travel as JSON."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_STEM = 4
_LONGEST_NAME = 8
_MISSPELT_LENGTH = 8
_NEAR = 0.88
_PREFIXES = ("score", "check", "calc", "calculate", "get", "is", "count", "set", "add", "do")


@cache
def words_of(name: str) -> tuple[str, ...]:
    """`scoreSmStraight` and "Score: sm. straight" are both score, sm, straight."""
    spelled = name.replace("ß", "ss").replace("ø", "o").replace("æ", "ae")
    plain = unicodedata.normalize("NFKD", spelled).encode("ascii", "ignore").decode()
    return tuple(word.lower() for word in _WORD.findall(plain))


@dataclass
class SampleGame:
    turns: list[tuple[list[int], str]]
    bonuses: list[int]
    """After each turn, what the rules have added to the boxes' points."""


@dataclass(eq=False)
class RuleSet:
    name: str
    points: dict[str, list[int]]
    """For each box, in the card's order, its points for each of the question's rolls."""
    spellings: dict[str, str]
    """The box that each run of words means."""
    games: list[SampleGame]
    """Whole games: the first without a bonus, and then one for each bonus, if there are any."""
    rule_names: list[str]
    _known: dict[str, tuple[str, tuple[str, ...]] | None] = field(default_factory=dict)

    def split(self, name: str) -> tuple[str, tuple[str, ...]] | None:
        """The box that the longest run of a name's words spells, and the other words."""
        if name not in self._known:
            self._known[name] = self._split(words_of(name))
        return self._known[name]

    def _split(self, words: tuple[str, ...]) -> tuple[str, tuple[str, ...]] | None:
        if len(words) > _LONGEST_NAME:
            return None
        runs = [
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
            if "".join(words[start:end]) in self.spellings
        ]
        if not runs:
            return self._nearest(words)
        # Of two equal runs the later wins: `yahtzee_ones` names the game and then a box.
        start, end = max(runs, key=lambda run: (run[1] - run[0], run[0]))
        return self.spellings["".join(words[start:end])], words[:start] + words[end:]

    def _nearest(self, words: tuple[str, ...]) -> tuple[str, tuple[str, ...]] | None:
        """For words run together, as in `checkfullhouse`, and for misspellings."""
        whole = "".join(words)
        for start in range(1, len(whole) - _STEM + 1):
            if whole[start:] in self.spellings and whole[:start] in _PREFIXES:
                return self.spellings[whole[start:]], (whole[:start],)
        for skipped in (0, 1):
            rest = "".join(words[skipped:])
            if len(rest) >= _MISSPELT_LENGTH:
                alike = self._by_start.get(rest[:3], [])
                if near := get_close_matches(rest, alike, 1, _NEAR):
                    return self.spellings[near[0]], words[:skipped]
        return None

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for spelling in self.spellings:
            found.setdefault(spelling[:3], []).append(spelling)
        return found


@dataclass(eq=False)
class Question:
    faces: list[int]
    rolls: list[list[int]]
    probes: int
    """So many of the first rolls pay, between them, in every box."""
    samples: int
    """So many of the first rolls are enough to recognize a box."""
    rule_sets: list[RuleSet]
    words: dict[str, list[str]]
    folder: str = ""
    files: list[str] = field(default_factory=list)
    sorting_neighbours: list[str] = field(default_factory=list)
    """Files of the game around the searched ones that may sort dice, from the folder."""
    call: str | None = None

    @property
    def count(self) -> int:
        return len(self.rolls[0])

    @property
    def holds(self) -> int:
        """How many ways there are to keep some of the dice."""
        return 1 << self.count

    def rule_set(self, name: str) -> RuleSet:
        return next(each for each in self.rule_sets if each.name == name)

    @cached_property
    def fixed_points(self) -> set[int]:
        """What the boxes pay that pay one amount or nothing."""
        tables = (points for rules in self.rule_sets for points in rules.points.values())
        return {max(points) for points in tables if len(set(points)) == 2}

    @cache  # noqa: B019  (A process has one question.)
    def suggests(self, name: str, topic: str) -> bool:
        """Whether a name has one of the words that identifiers.toml lists for the topic."""
        return any(
            word == known or (len(known) >= _STEM and word.startswith(known))
            for word in words_of(name)
            for known in self.words[topic]
        )

    @cache  # noqa: B019
    def box_in(self, name: str, rules: RuleSet | None = None) -> str | None:
        for candidate in [rules] if rules else self.rule_sets:
            found = candidate.split(name)
            if found and not self.suggests(" ".join(found[1]), "not_a_box"):
                # `two_pairs` is a box of another game, and not this game's twos.
                others = (other.split(name) for other in self.rule_sets)
                if not any(other and len(other[1]) < len(found[1]) for other in others):
                    return found[0]
        return None


@dataclass
class CardCode:
    new: list[str]
    """Statements that make an empty card."""
    variables: list[str]
    enter: dict[str, list[str]]
    total: list[str]
    """Statements, and then the expression for the total."""
    running_total: bool
    pays: list[bool]
    """Whether it pays the bonus of each sample game that has one."""
    elsewhere: list[str]
    """For each of those, the place of code that may pay it and that these calls do not run."""
    last_bonus_code: str
    """The place of code that seems to pay the last bonus, such as Yahtzee's 100, run or not."""
    joker_elsewhere: str
    """If the rules have a joker, the place of code for it that these calls do not run."""
    refuses: bool
    """Whether the card turns down an illegal entry itself, and does not leave that to a menu."""


@dataclass
class Answer:
    """Code is a list of statements, of which the last is the expression that gives the result."""

    modules: dict[str, str] = field(default_factory=dict)
    """The file that each module's name stands for, in the order of loading."""
    rules: str = ""
    alike: list[str] = field(default_factory=list)
    """Other rule sets in which each bound box earns the same."""
    rivals: list[str] = field(default_factory=list)
    """Other rule sets that fit about as well."""
    dice_count: int = 0
    """How many dice the program seems to throw, if that is not what the rule sets have."""
    boxes: dict[str, list[str]] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    """Why a box was left unbound, though code for it was found."""
    card: CardCode | None = None
    no_card: str = ""
    untested_dice: list[str] = field(default_factory=list)
    """Sentences on the code for dice that the roller leaves out, or on why there is none."""
    roller: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)
    """Sentences on what looked like scoring code, and why it could not be used."""
    versions: list[str] = field(default_factory=list)
    """The main file of each version of the game, if a verdict may depend on which is meant."""
    suggestions: list[str] = field(default_factory=list)
    """Expressions that `--call` might be given."""
