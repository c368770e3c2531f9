"""Keeps a user's old rule files meaning what they did, when a later release takes their names.

spec/added-names.toml lists the names that were free in an earlier release. Where a user's file has
taken one, the user's keeps the name, and the shipped one gives way.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from yahtzee_oracle.language.parser import Syntax

SHIPPED = Path(str(files("yahtzee_spec"))).resolve()


@cache
def added_names() -> dict[str, Any]:
    import tomllib  # Slow to import, and the shipped rule sets load without it.

    return tomllib.loads((SHIPPED / "added-names.toml").read_text(encoding="utf-8"))


def shipped_as(path: Path | None) -> str | None:
    """The path within spec/, if the file is one that ships."""
    whole = path.resolve() if path else None
    return whole.relative_to(SHIPPED).as_posix() if whole and SHIPPED in whole.parents else None


def with_names_kept_apart(files: list[Syntax]) -> list[Syntax]:
    """Renames, throughout the shipped files, each added name that a user's file declares anew."""
    shipped = {file: name for file in files if (name := shipped_as(file.place.source.path))}
    is_new: dict[str, bool] = {}
    for file in files:
        if file not in shipped:
            for name, declares in _mentions(file):
                is_new.setdefault(name, declares)
    clashes = [
        (name, Path(path).stem.replace("-", "_"))
        for path in (shipped.values() if is_new else ())
        for name in added_names()["declarations"].get(path, ())
        if is_new.get(name)
    ]
    if not clashes:
        return files
    taken = {word.text for file in files for word in file.walk() if word.kind == "NAME"}
    renaming = {name: _unused(f"{name}_of_{owner}", taken) for name, owner in clashes}
    return [file.renamed(renaming) if file in shipped else file for file in files]


def _mentions(file: Syntax) -> Iterator[tuple[str, bool]]:
    """The names that a file declares anew (True), or overrides or withdraws (False), in order."""
    for item in file.walk():
        match item.kind, item.parts:
            case "declaration", (override, declared) if declared.kind != "summary":
                yield declared.parts[0].text, override is None
            case "require", (keywords, name, _):
                yield name.text, "override" not in keywords.text
            case (("members" | "withdraw"), names):
                yield from ((name.text, item.kind == "members") for name in names)


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name
