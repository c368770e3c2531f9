"""Programs in other languages that speak the protocol, with the scoring left to fill in."""

import re
from importlib.resources import files
from typing import NamedTuple

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.files import shipped_path
from yahtzee_oracle.language.tree import Spec


class Starter(NamedTuple):
    file_name: str
    text: str
    check_command: str


# For each language: the file, how to build it, and how to run it.
_TEMPLATES = {
    "javascript": ("adapter.js", "", "node adapter.js"),
    "java": ("Adapter.java", "", "java Adapter.java"),
    "c": ("adapter.c", "cc -o adapter adapter.c && ", "./adapter"),
}
LANGUAGES = tuple(_TEMPLATES)


def starter(language: str, spec: Spec) -> Starter:
    if language not in _TEMPLATES:
        raise InputError(f"There is no starter for `{language}`. Choose {', '.join(LANGUAGES)}.")
    file_name, build, run = _TEMPLATES[language]
    path = spec.sources[-1].path
    rules = path.as_posix() if path and path != shipped_path(spec.name) else spec.name
    # Other characters could end a comment or split the command. To a shell, `?` stands for any.
    rules = re.sub(r"[^\w./:-]", "?", rules, flags=re.ASCII)
    command = f"{build}yahtzee-spec check --rules {rules} -- {run}"
    values = {"RULES": rules, "COMMAND": command, "COUNT": str(spec.dice.count)}
    lines = []
    for line in (files(__name__) / file_name).read_text(encoding="utf-8").splitlines():
        line = re.sub(r"\$(RULES|COMMAND|COUNT)", lambda found: values[found[1]], line)
        # What stands in double angle brackets is for rule sets that score by the throw.
        line = re.sub("<<(.*?)>>", r"\1" if spec.scoring_throws else "", line)
        lines += [line.replace("$BOX", box) for box in spec.boxes] if "$BOX" in line else [line]
    return Starter(file_name, "\n".join(lines) + "\n", command)
