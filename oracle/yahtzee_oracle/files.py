"""Writes a file whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import copymode

from yahtzee_oracle.errors import InputError


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """If anything goes wrong, the old file stays. The system's refusal is an `InputError`."""
    pieces = [content] if isinstance(content, bytes) else content
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        with suppress(FileNotFoundError):
            copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
