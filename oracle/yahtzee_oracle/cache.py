"""Derived results, stored under a hash of all that they depend on.

The cache only saves time: an entry that is missing, damaged or cannot be written is derived again.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.files import write_whole

T = TypeVar("T")

FOLDER_VARIABLE = "YAHTZEE_SPEC_CACHE"


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("yahtzee-spec"))


@cache
def _code_digest() -> str:
    """Part of every key, so that a new release never trusts what an old one derived."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def entry_path(kind: str, key: str) -> Path:
    return cache_folder() / kind / hashlib.sha256((_code_digest() + key).encode()).hexdigest()[:32]


def load(kind: str, key: str) -> bytes | None:
    try:
        checksum, _, content = entry_path(kind, key).read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if checksum == _checksum(content) else None


def store(kind: str, key: str, content: bytes) -> None:
    with suppress(InputError):
        write_whole(entry_path(kind, key), _checksum(content) + b"\n" + content)


def cached_json(kind: str, key: str, derive: Callable[[], T]) -> T:
    """`derive()` as JSON reads it back, whether or not it was stored already."""
    content = load(kind, key)
    if content is None:
        content = json.dumps(derive()).encode()
        store(kind, key, content)
    return cast(T, json.loads(content))


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
