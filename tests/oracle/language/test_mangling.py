"""However a rule file or a claim is mangled, it gets a result or a located error."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.running import shipped, spec_of
from yahtzee_oracle.analysis.rulebook import rulebook
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.files import SHIPPED
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.source import RuleError
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.prover import prove
from yahtzee_oracle.proving.search import Search

pytestmark = pytest.mark.slow


def words(text):
    return re.findall(r"\w+|[<>=!:]=|\.\.|->|\s+|.", re.sub(r"#.*", "", text))


NAMES = ("handheld", "plain", "yatzy", "crag", "generala", "maxi-yatzy")
FILES = [words((SHIPPED / f"{name}.rules").read_text()) for name in NAMES]
CLAIMS = [
    words("bonuses > 0 implies total >= 155"),
    words("not over or (score[chance] * 2 - 1 != upper_subtotal and filled[aces])"),
    words("total after enter([1, 2, 3, 4, 5], chance) <= sum(best(b) for b in Box)"),
]
VOCABULARY = sorted({word for text in FILES + CLAIMS for word in text})
SEARCH = Search(shipped("handheld"))


@st.composite
def mangled(draw, texts):
    text = list(draw(st.sampled_from(texts)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        lost = draw(st.sampled_from([0, 1, 1, 1, 2, 9]))
        # A word of the same sort usually gets past the parser, and so tests what follows it.
        old = text[at] if at < len(text) else ""
        sort = [
            w for w in VOCABULARY if (w.isalpha(), w.isdigit()) == (old.isalpha(), old.isdigit())
        ]
        new = st.sampled_from(sort) | st.sampled_from(VOCABULARY) | st.text(max_size=3)
        text[at : at + lost] = [draw(new)]
    return "".join(text)


def assert_located(error):
    assert re.match(rf"\S+:{error.place.line}:\d+: .", str(error))
    assert 0 <= error.place.start <= len(error.place.source.text)
    assert error.fix


@settings(max_examples=250)
@given(mangled(FILES))
def test_a_mangled_rule_file(text):
    try:
        spec = spec_of(text)
    except RuleError as error:
        assert_located(error)
    else:
        assert rulebook(Machine(spec)).startswith("# The rules of `mine`")


@settings(max_examples=300)
@given(mangled(CLAIMS) | st.text())
def test_a_mangled_claim(text):
    try:
        claim = claim_from(SEARCH.spec, text)
    except RuleError as error:
        assert_located(error)
    else:
        result = prove(SEARCH, claim, Budget(work=10_000_000))
        assert result.verdict in ("proved", "refuted", "unknown")
