import io
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yahtzee_oracle.cli.main import main
from yahtzee_oracle.cli.reference import ReferenceResponder
from yahtzee_oracle.protocol.requests import STEP_TYPES
from yahtzee_oracle.protocol.server import serve

NOTHING = [False] * 5
SCORE = {"op": "score", "dice": [1, 2, 3, 3, 4], "box": "small_straight"}
DISPLAY_KEYS = (
    *("on", "rolling", "counting", "over", "dice", "held"),
    *("arrow", "scored", "roll_value", "upper_subtotal", "total"),
)
SERVE = [sys.executable, "-m", "yahtzee_oracle", "serve"]


def served(content, rules="handheld"):
    sink = io.BytesIO()
    serve(ReferenceResponder(rules), rules, io.BytesIO(content), sink)
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def ask(*requests, rules="handheld"):
    return served("".join(json.dumps(request) + "\n" for request in requests).encode(), rules)


def test_hello_lists_the_device_only_where_there_is_one():
    hello = {"op": "hello", "protocol": 1}
    assert ask(hello | {"rules": "handheld"}) == [
        {"protocol": 1, "name": "yahtzee_ref", "levels": ["score", "card", "game", "device"]}
    ]
    greeting, tick = ask(hello, {"op": "tick"}, rules="official")
    assert greeting["levels"] == ["score", "card", "game"]
    assert "not served under `official`" in tick["error"]


def test_entries_and_turns_share_a_card_without_new():
    replies = ask(
        {"op": "enter", "dice": [6] * 5, "box": "yahtzee"},
        {"op": "choose", "box": "chance"},
        {"op": "roll", "hold": NOTHING, "faces": [6, 1, 1, 1, 1]},
        {"op": "enter", "dice": [1] * 5, "box": "aces"},
        {"op": "roll", "hold": [True, *NOTHING[1:]], "faces": [2, 6, 6, 6, 6]},
        {"op": "choose", "box": "sixes"},
        {"op": "new"},
    )
    assert replies[1] == replies[3] == {"ok": False}
    assert replies[4]["dice"] == [6] * 5
    assert replies[5] == {
        "ok": True,
        "total": 180,
        "upper_subtotal": 30,
        "bonuses": 1,
        "over": False,
    }
    assert replies[6]["total"] == 0


def test_the_device_starts_off_and_shows_its_whole_display():
    replies = ask(
        {"op": "tick"},
        *({"op": "press", "button": button} for button in ("on", "new_game")),
        {"op": "down", "button": "roll", "faces": [2, 3, 4, 5, 6]},
        {"op": "up", "button": "roll"},
        {"op": "settle"},
        {"op": "press", "button": "select", "faces": "ignored"},
        {"op": "reset"},
    )
    assert all(tuple(reply) == DISPLAY_KEYS for reply in replies)
    assert not replies[0]["on"]
    assert replies[4]["rolling"]
    assert (replies[6]["dice"], replies[6]["arrow"]) == ([2, 3, 4, 5, 6], "aces")
    assert replies[7] == replies[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"", "empty"),
        (b"hello", "not JSON"),
        (b"\xff\xfe", "not UTF-8"),
        (b"[1]", "JSON object"),
        pytest.param(b"[" * 50_000, "too deep", id="deep"),
        pytest.param(b"1" * 5_000, "too long", id="long number"),
        pytest.param(b'{"op":"new"}' + b" " * 500_000, "longer than", id="long line"),
        (b"{}", "`op` is missing"),
        (b'{"op":["new"]}', "`op` cannot be"),
        (b'{"op":"\\ud800"}', "`op` cannot be"),
        (b'{"op":"scor"}', "Did you mean `score`?"),
        (b'{"op":"hello","protocol":2}', "protocol 1, not 2"),
        (b'{"op":"hello","rules":"yatzy"}', "plays `handheld`"),
        (b'{"op":"choose","box":""}', "Use one of: aces"),
        (b'{"op":"score","box":"aces"}', "`dice` is missing"),
        (b'{"op":"score","box":"aces","dice":[1,2,3,4]}', "five whole numbers"),
        (b'{"op":"score","box":"aces","dice":[1,2,3,4,7]}', "five whole numbers"),
        (b'{"op":"score","box":"aces","dice":[1,2,3,4,true]}', "five whole numbers"),
        (b'{"op":"score","box":"aces","dice":[1,2,3,4,[5]]}', "five whole numbers"),
        (b'{"op":"roll","hold":[0,0,0,0,0],"faces":[1,1,1,1,1]}', "five booleans"),
        (b'{"op":"press","button":"roll"}', "`faces` is missing"),
        (b'{"op":"press","button":"hold6"}', "`button` cannot be"),
        (b'{"op":"down","button":"on"}', "Use one of: roll"),
    ],
)
def test_a_malformed_line_gets_an_error_and_the_server_goes_on(line, words):
    error, after = served(line + b"\n" + json.dumps(SCORE).encode() + b"\n")
    assert words in error["error"]
    assert after == {"points": 30}


def test_a_bom_crlf_unknown_keys_and_no_last_newline_are_harmless():
    line = json.dumps(SCORE | {"note": {"é": 1}}, ensure_ascii=False).encode()
    assert served(b"\xef\xbb\xbf" + line + b"\r\n" + line) == [{"points": 30}] * 2


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(0, 7) | st.floats() | st.sampled_from(["roll", "aces"]),
    lambda inner: st.lists(inner, min_size=4, max_size=5),
    max_leaves=6,
)
KEYS = st.sampled_from(["dice", "box", "hold", "faces", "button", "rules", "protocol"])


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(["hello", "throw", *STEP_TYPES]), st.dictionaries(KEYS, ANYTHING))
def test_any_request_gets_one_reply(op, keys):
    assert len(ask({"op": op, **keys})) == 1


def test_the_command_replies_while_half_of_the_next_request_is_waiting():
    with subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(json.dumps(SCORE).encode() + b'\n{"op":')
        server.stdin.flush()
        assert server.stdout.readline() == b'{"points":30}\n'
        rest, _ = server.communicate(b'"new"}\n')
    assert (json.loads(rest)["total"], server.returncode) == (0, 0)


def test_the_oracle_serves_a_rule_set_that_the_engine_lacks():
    lines = f'{{"op":"hello","protocol":1,"rules":"yatzy"}}\n{json.dumps(SCORE)}\n'
    command = [*SERVE, "--oracle", "--rules", "yatzy"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    greeting, points = map(json.loads, done.stdout.splitlines())
    assert (greeting["levels"], points) == (["score", "card", "game"], {"points": 0})


def test_a_rule_set_that_the_engine_lacks_suggests_the_oracle(capsys):
    assert main(["serve", "--rules", "yatzy"]) == 2
    assert "--oracle" in capsys.readouterr().err
