"""The grammar for editors, held to the words that the parser knows."""

import json
import re
from pathlib import Path

import pytest

from tests.running import command
from yahtzee_oracle.language.files import SHIPPED, source_at
from yahtzee_oracle.language.grammar import keywords
from yahtzee_oracle.language.merge import BUILT_IN, LEVEL_NAMES
from yahtzee_oracle.language.parser import parse

EXTENSION = Path(__file__).parents[3] / "editors/yahtzee-rules"
CONTRIBUTES = json.loads((EXTENSION / "package.json").read_text())["contributes"]
GRAMMAR = json.loads((EXTENSION / CONTRIBUTES["grammars"][0]["path"]).read_text())
PATTERNS = [(re.compile(pattern["match"]), pattern) for pattern in GRAMMAR["patterns"]]
AS_KEYWORD = ("storage", "keyword", "constant.language")


def scopes(text):
    """Each character's scope, as an editor finds it: on each line, the earliest match wins."""
    found = []
    for line in text.split("\n"):
        names, at = [""] * (len(line) + 1), 0
        while matches := [(m, p) for regex, p in PATTERNS if (m := regex.search(line, at))]:
            match, pattern = min(matches, key=lambda pair: pair[0].start())
            for group, scope in {"0": pattern, **pattern.get("captures", {})}.items():
                for position in range(*match.span(int(group))):
                    names[position] = scope.get("name", "")
            at = match.end()
        found += names
    return found


def words_listed(*kinds):
    words = set()
    for pattern in GRAMMAR["patterns"]:
        if any(
            s.get("name", "").startswith(kinds)
            for s in [pattern, *pattern.get("captures", {}).values()]
        ):
            words.update(re.findall(r"[A-Za-z]+", re.sub(r"\\.", " ", pattern["match"])))
    return words


def test_it_lists_exactly_the_keywords_and_the_built_in_names():
    assert words_listed(*AS_KEYWORD) == keywords() | {"unchecked"}
    assert words_listed("support") == BUILT_IN - LEVEL_NAMES.keys() | {"Die", "Face"}


@pytest.mark.parametrize("word", sorted(keywords() - {"box"}))
def test_a_keyword_is_coloured_but_not_within_a_name(word):
    assert scopes(word)[0].startswith(AS_KEYWORD)
    assert set(scopes(f"{word}_2 my_{word}")) == {""}


def test_it_tells_names_from_keywords_as_the_parser_does():
    for path in [*SHIPPED.rglob("*.rules"), Path(__file__).with_name("version-1.rules")]:
        source = source_at(path)
        found = scopes(source.text)
        for node in parse(source).walk():
            scope = found[node.place.start]
            if node.kind in ("NAME", "BOX"):  # The token BOX is `box` used as a name.
                assert not scope.startswith((*AS_KEYWORD, "comment", "string")), node.place
            elif node.kind in ("declaration", "box", "require", "example", "extends"):
                assert scope.startswith(AS_KEYWORD), node.place
            elif node.kind == "INT":
                assert scope.startswith("constant.numeric"), node.place


def test_a_sentence_differs_from_a_comment():
    assert scopes("## if")[-2] == "comment.line.documentation.rules"
    assert scopes("1 # if")[-2] == "comment.line.number-sign.rules"


def test_the_extension_fits_together():
    [language], [grammar] = CONTRIBUTES["languages"], CONTRIBUTES["grammars"]
    assert (grammar["language"], grammar["scopeName"]) == (language["id"], GRAMMAR["scopeName"])
    configuration = json.loads((EXTENSION / language["configuration"]).read_text())
    assert configuration["comments"] == {"lineComment": "#"}


def test_an_editor_can_follow_a_diagnostic(tmp_path):
    path = tmp_path / "my rules.rules"
    path.write_text("extends plain\ndef a = totl")
    pattern = CONTRIBUTES["problemMatchers"][0]["pattern"]
    match = re.match(pattern["regexp"], command("rules", path).err.splitlines()[0])
    found = [match[pattern[part]] for part in ("file", "line", "column", "message")]
    assert found == [str(path), "2", "9", "`totl` is not known"]
