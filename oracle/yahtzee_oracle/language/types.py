"""The types of the language. Every one is finite."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations_with_replacement
from typing import TypeAlias

# A member of an enumeration is its position, and a map is a tuple in the order of its keys.
Value: TypeAlias = "bool | int | tuple[Value, ...]"


@dataclass(frozen=True)
class Bool:
    def __str__(self) -> str:
        return "bool"


@dataclass(frozen=True)
class Range:
    low: int
    high: int
    name: str = field(default="", compare=False)  # "Die" or "Face", so that messages can say so

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


@dataclass(frozen=True)
class Enum:
    name: str
    members: tuple[str, ...]

    @property
    def low(self) -> int:
        return 0

    @property
    def high(self) -> int:
        return len(self.members) - 1

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Map:
    key: Range | Enum
    value: Bool | Range | Enum

    def __str__(self) -> str:
        key, value = (getattr(part, "name", "") or part for part in (self.key, self.value))
        return "Dice" if (key, value) == ("Die", "Face") else f"{key} -> {value}"


@dataclass(frozen=True)
class Snapshot:
    """All the state of a level. Two can be compared, and nothing else."""

    level: str

    def __str__(self) -> str:
        return f"the whole {self.level}"


Scalar: TypeAlias = Bool | Range | Enum
Type: TypeAlias = Scalar | Map | Snapshot

BOOL = Bool()


def values(type: Range | Enum) -> range:
    return range(type.low, type.high + 1)


@dataclass(frozen=True)
class DiceSet:
    """The dice that a rule set is played with."""

    die_type: Range
    face_type: Range

    @property
    def count(self) -> int:
        return self.die_type.high

    @property
    def count_in_words(self) -> str:
        return ("two", "three", "four", "five", "six", "seven", "eight")[self.count - 2]

    @property
    def faces(self) -> range:
        return values(self.face_type)

    @cached_property
    def type(self) -> Map:
        return Map(self.die_type, self.face_type)

    @property
    def hold_type(self) -> Map:
        return Map(self.die_type, BOOL)

    @property
    def nothing_held(self) -> tuple[bool, ...]:
        return (False,) * self.count

    @cached_property
    def rolls(self) -> tuple[tuple[int, ...], ...]:
        """The rolls that differ in more than their order, each with its faces in rising order."""
        return tuple(combinations_with_replacement(self.faces, self.count))

    @property
    def sample(self) -> tuple[int, ...]:
        """Some roll, for a message that shows how one is written."""
        return tuple(
            min(face, self.face_type.high) for face in (1, 2, 3, 3, 4, 5, 5, 6)[: self.count]
        )

    def __str__(self) -> str:
        return f"{self.count} dice of {self.face_type.high} faces"


def join(a: Type, b: Type) -> Type | None:
    """The smallest type that holds the values of both, if there is one."""
    if a is b:
        return a
    if isinstance(a, Range) and isinstance(b, Range):
        return Range(min(a.low, b.low), max(a.high, b.high))
    if isinstance(a, Map) and isinstance(b, Map) and a.key == b.key:
        value = join(a.value, b.value)
        return Map(a.key, value) if isinstance(value, Scalar) else None
    return a if a == b else None


def describe(type: Type) -> str:
    match type:
        case Bool():
            return "a condition (true or false)"
        case Range():
            return "a number"
        case Enum(name):
            return f"a {name}"
        case Map(Range(name="Die"), Range()):
            return "dice"
        case Map():
            return f"a map {type}"
    return str(type)
