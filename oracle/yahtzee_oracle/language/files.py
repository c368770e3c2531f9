"""Finds a rule file and the files that it extends."""

import re
from functools import cache
from pathlib import Path

from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.language import limits
from yahtzee_oracle.language.compatibility import SHIPPED as SHIPPED
from yahtzee_oracle.language.compatibility import added_names, shipped_as, with_names_kept_apart
from yahtzee_oracle.language.parser import Syntax, parse
from yahtzee_oracle.language.source import Place, RuleError, Source, read_source

SUFFIX = ".rules"
BASICS = SHIPPED / "parts" / "basics.rules"
HOUSE = SHIPPED / "house"
DEFAULT = "handheld"


def shipped_names() -> list[str]:
    """The whole rule sets that ship. Subfolders hold pieces, which can only be extended."""
    return sorted(path.stem for path in SHIPPED.glob(f"*{SUFFIX}"))


def shipped_path(name: str) -> Path:
    return SHIPPED / f"{name}{SUFFIX}"


def house_rule_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(HOUSE.glob(f"*{SUFFIX}"))}


def find(name_or_path: str | Path) -> Path:
    text = str(name_or_path)
    if isinstance(name_or_path, str) and text in shipped_names():
        # Before a rule set shipped, its name meant the user's own file, and so it still does.
        own = Path(text + SUFFIX)
        return own if _is_file(own) and text in added_names()["rule_sets"] else shipped_path(text)
    for path in (Path(text), Path(text + SUFFIX)):
        if _is_file(path):
            return path
    if text in house_rule_paths():
        raise InputError(
            f"`{text}` is a house rule, which needs a rule set under it. Write a rule file such as"
            f" `extends official, {text}`, and name that file."
        )
    names = shipped_names()
    raise InputError(
        f"there is no rule set or rule file `{text}`. {did_you_mean(text, names)}".strip()
        + f"\nGive the path of a {SUFFIX} file, or one of: {', '.join(names)}."
    )


def source_at(path: Path) -> Source:
    shipped = shipped_as(path)
    return read_source(path, f"spec/{shipped}" if shipped else str(path))


def with_ancestors(*sources: Source) -> list[Syntax]:
    """The files and all that they extend, parsed: each once, and parents before their children."""
    done: dict[Path | Source, Syntax] = {}

    def visit(source: Source, descendants: tuple[Source, ...]) -> None:
        syntax = parse(source)
        line = (*descendants, source)
        for place in _parents(syntax):
            path = _find_parent(place)
            if path.resolve() in map(_identity, line):
                circle = " extends ".join(Path(s.name).stem for s in (*line, source_at(path)))
                raise RuleError(
                    place, f"a rule set extends itself: {circle}", "Remove one of these `extends`."
                )
            if path.resolve() not in done:
                if len(done) + len(line) > limits.FILES:  # The basics do not count.
                    raise RuleError(
                        place,
                        f"the rule set has more than the limit of {limits.FILES} files",
                        "Merge some of them.",
                    )
                visit(source_at(path), line)
        done.setdefault(_identity(source), syntax)

    if BASICS not in map(_identity, sources):
        visit(source_at(BASICS), ())
    for source in sources:
        visit(source, ())
    return with_names_kept_apart(list(done.values()))


def _identity(source: Source) -> Path | Source:
    return source.path.resolve() if source.path else source


def _parents(file: Syntax) -> list[Place]:
    parents = []
    for line in (part for part in file.parts if part.kind == "extends"):
        source, start, end = line.place.source, line.place.start, line.place.end
        name = re.compile(r"[^,\s\"](?:[^,\"]*[^,\s\"])?")
        found = list(name.finditer(source.text, start + len("extends"), end))
        if not found:
            raise line.error("`extends` names nothing", f"Write, for one, `extends {DEFAULT}`.")
        parents += [Place(source, *match.span()) for match in found]
    return parents


def _find_parent(place: Place) -> Path:
    """A file beside the child, or else a shipped one."""
    name, child = place.source.text[place.start : place.end], place.source.path
    file = name if name.endswith(SUFFIX) else name + SUFFIX
    shipped = _shipped_files()
    for folder in (child.parent, child.parent / "parts") if child else (Path(),):
        # A file that takes the name of a shipped rule set can still extend that rule set.
        if _is_file(folder / file) and not (folder / file == child and file in shipped):
            return folder / file
    if file in shipped:
        return shipped[file]
    raise RuleError(
        place,
        f"there is no rule set `{name}` to extend",
        did_you_mean(name, (path.stem for path in shipped.values()))
        or f"Name a file beside this one, or one of: {', '.join(shipped_names())}.",
    )


@cache
def _shipped_files() -> dict[str, Path]:
    return {path.name: path for path in SHIPPED.rglob(f"*{SUFFIX}")}


def _is_file(path: Path) -> bool:
    try:
        return path.exists() and not path.is_dir()
    except OSError:  # such as a name that is too long
        return False
