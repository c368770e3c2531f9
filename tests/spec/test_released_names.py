"""What users' files may rely on: no released name goes, and no new one takes a name of theirs."""

from pathlib import Path

import pytest

from yahtzee_oracle.language.compatibility import added_names, shipped_as
from yahtzee_oracle.language.files import SHIPPED, shipped_names, source_at
from yahtzee_oracle.language.grammar import keywords
from yahtzee_oracle.language.merge import BUILT_IN
from yahtzee_oracle.language.parser import parse

FILES = sorted(map(shipped_as, SHIPPED.rglob("*.rules")))


def released():
    sections = {}
    for line in Path(__file__).with_name("released-names.txt").read_text().splitlines():
        if line.startswith("["):
            words = sections[line.strip("[]")] = set()
        elif line and not line.startswith("#"):
            words.update(line.split())
    return sections


RELEASED = released()


def names_in(file):
    """All that decides which names a file takes: its own, its parents and its withdrawals."""
    for item in parse(source_at(SHIPPED / file)).walk():
        match item.kind, item.parts:
            case "declaration", (None, declared) if declared.kind != "summary":
                yield declared.parts[0].text
            case "require", (words, name, _) if "override" not in words.text:
                yield name.text
            case "members", names:
                yield from (name.text for name in names)
            case "withdraw", names:
                yield from (f"-{name.text}" for name in names)
            case "extends", _:
                yield from (f"+{parent}" for parent in item.text.replace(",", " ").split()[1:])


@pytest.mark.parametrize("file", FILES)
def test_a_file_declares_its_released_names_and_those_listed_as_added(file):
    """A new name in a released file belongs in spec/added-names.toml, not in released-names.txt."""
    added = set(added_names()["declarations"].get(file, ()))
    assert set(names_in(file)) == RELEASED[file] | added
    assert not RELEASED[file] & added


def test_no_released_file_has_gone():
    assert sorted(name for name in RELEASED if name.endswith(".rules")) == FILES


def test_a_new_rule_set_is_listed_as_added():
    assert set(shipped_names()) == RELEASED["rule sets"] | set(added_names()["rule_sets"])


def test_no_word_has_become_reserved():
    """Any other word may be a name in a user's file, so new syntax has to do without one."""
    assert keywords() == RELEASED["keywords"]
    assert RELEASED["built in"] >= BUILT_IN
