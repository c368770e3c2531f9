"""Keeps finished cases in the cache, since reading them is far quicker than playing them again."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import msgpack

from yahtzee_oracle import cache
from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.game.replies import Display, MoveReply
from yahtzee_oracle.game.steps import AnyStep
from yahtzee_oracle.language.tree import Level

CACHED_AS = "cases"
_ON_DEVICE: Any = msgpack.Decoder(list[tuple[list[AnyStep], list[Display], dict[int, str]]])
_ELSEWHERE: Any = msgpack.Decoder(list[tuple[list[AnyStep], list[MoveReply], dict[int, str]]])


def cases(level: Level, key: str, make: Callable[[], Iterable[Case]]) -> list[Case]:
    """The cases that are stored under the key, or else those that are made."""
    key = f"{key} {level}"
    content = cache.load(CACHED_AS, key)
    if content is None:
        made = list(make())
        cache.store(
            CACHED_AS, key, msgpack.encode([(c.script, c.expected, c.refusals) for c in made])
        )
        return made
    decoder = _ON_DEVICE if level == Level.DEVICE else _ELSEWHERE
    return [Case(level, *fields) for fields in decoder.decode(content)]
