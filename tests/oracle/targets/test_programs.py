"""Targets that speak the protocol themselves, and all the ways in which they fail to."""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pytest

from tests.oracle.targets.requests import NEW, ROLL, score, trouble_at_the_three
from tests.running import shipped
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.replies import MoveReply, Points
from yahtzee_oracle.game.steps import TICK
from yahtzee_oracle.targets import Target, TroubleKind, command_target, python_target
from yahtzee_oracle.targets import target as target_module
from yahtzee_oracle.targets.replies import read_reply

QUICK = 0.9


def test_many_scripts_come_back_in_order_from_one_process(program):
    scripts = [[score(n % 6 + 1)] * (n % 3 + 1) for n in range(3000)] + [[score(2)] * 20_000]
    with program() as target:
        assert (target.name, target.levels) == ("mini", ("score", "card"))
        outcomes = list(target.run(scripts))
    assert [[reply.points for reply in outcome.replies] for outcome in outcomes] == [
        [request.dice[0] for request in script] for script in scripts
    ]
    assert {outcome.process for outcome in outcomes} == {1}


def test_a_program_that_takes_every_dice_key_for_a_list_still_works(program):
    with program("len(request.get('dice', []))") as target:
        assert target.run_one([score(4)], fresh=True).replies[0].points == 4


def test_a_run_can_be_left_or_interrupted_by_another(program):
    with program() as target:
        endless = target.run([score(n)] for n in itertools.cycle([1, 2, 3]))
        seen = []
        for outcome in itertools.islice(endless, 1500):
            seen.append(outcome.replies[0].points)
            if len(seen) % 500 == 1:
                assert target.run_one([score(6)]).replies[0].points == 6
        assert seen == [1, 2, 3] * 500
        assert target.run_one([score(5)]).replies[0].points == 5


def test_a_fresh_process_forgets(program):
    with program("reply['points'] = next(count)", "count = iter(range(9))") as target:
        runs = [target.run_one([score(1)], fresh) for fresh in (False, False, True)]
    assert [(run.replies[0].points, run.process) for run in runs] == [(1, 1), (2, 1), (1, 2)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("sys.exit('out of cheese')", "exit", ["status 1", "out of cheese"]),
        ("os.kill(os.getpid(), 9)", "exit", ["signal 9"]),
        ("os.close(1); time.sleep(60)", "exit", ["closed its standard output"]),
        ("time.sleep(60)", "hang", ["hung", "0.9 s", "--timeout"]),
        ("continue", "hang", ["never answers"]),
        ("print(json.dumps(reply)); sys.stdin.read(); break", "hang", ["buffered", "Flush"]),
        ("os.write(1, b'{}'); time.sleep(60)", "hang", ["no newline"]),
        ("say('got here')", "noise", ['"got here"', "standard error"]),
        ("say('')", "noise", ["empty line"]),
        ("say(reply); continue", "noise", ["double quotes"]),
        ("say(json.dumps(reply, indent=1)); continue", "noise", ["one line"]),
        ("os.write(1, b'\\xff\\n'); continue", "noise", ["UTF-8"]),
        ("say('[' * 9999); continue", "noise", ["not a JSON object"]),
        ("reply = 3", "noise", ["not a JSON object"]),
        ("os.write(1, b'{\"points\":3}\\n' * 2); continue", "noise", ["a line too many"]),
        ("os.write(1, b'{\"debug\":1}\\n{}\\n'); continue", "noise", ["debug", "one line"]),
        ("reply = {'error': 'no idea'}", "error", ["no idea"]),
        ("reply = {'score': 3}", "bad_reply", ["no `points`"]),
        ("reply['points'] = '3'", "bad_reply", ['"3"', "whole number"]),
    ],
)
def test_trouble_names_its_request_and_spares_other_scripts(program, fault, kind, words):
    trouble = trouble_at_the_three(program(f"if first == 3: {fault}", timeout=QUICK))
    assert trouble.kind == kind
    assert all(word in trouble.explain() for word in words), trouble


@pytest.mark.parametrize(
    ("flood", "words"),
    [
        ("os.write(1, b'x' * 9999)", "endless line"),
        ("os.write(1, b'x\\n' * 9999)", "not a JSON object"),
        ("os.write(2, b'x' * 99999)", "hung"),
    ],
)
def test_a_flood_takes_little_memory(program, flood, words):
    tracemalloc.start()
    try:
        trouble = trouble_at_the_three(program(f"while first == 3: {flood}", timeout=QUICK))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert words in trouble.cause
    assert len(trouble.explain()) < 2000
    assert peak < 5_000_000


def test_trouble_that_does_not_recur_is_still_reported(program):
    with program("if next(count) == 700: sys.exit(4)", "count = iter(range(9999))") as target:
        troubles = [run.trouble for run in target.run([[score(1)]] * 1200) if run.trouble]
    assert [trouble.kind for trouble in troubles] == [TroubleKind.EXIT]
    assert "earlier requests" in troubles[0].fix


def test_a_target_that_will_not_start_again_is_trouble_and_no_input_error(program, tmp_path):
    with program(start=f"os.mkdir({str(tmp_path / 'lock')!r})") as target:
        trouble = target.run_one([score(1)], fresh=True).trouble
    assert "FileExistsError" in trouble.detail


@pytest.mark.parametrize(
    ("request_", "line", "expected"),
    [
        (score(1), b'\xef\xbb\xbf{"points":30.0,"why":[]}\r', Points(30)),
        (score(1), b'{"points":30.5}', "`points`"),
        (score(1), b'{"points":true}', "`points`"),
        (score(1), b'{"points":NaN}', "`points`"),
        (score(1), b'{"points":1e999}', "`points`"),
        (NEW, b'{"ok":1}', "`ok`"),
        (NEW, b'{"total":0}', "no `ok`"),
        (NEW, b'{"ok":true,"total":null}', "`total`"),
        (NEW, b'{"ok":true,"over":0}', "`over`"),
        (ROLL, b'{"ok":true}', "no `dice`"),
        (ROLL, b'{"ok":true,"dice":[1,2,3,4]}', "`dice`"),
        (ROLL, b'{"ok":false,"dice":null,"error":"x"}', MoveReply(False)),
        (TICK, b'{"on":true}', "no `rolling`"),
    ],
)
def test_the_shape_of_a_reply(request_, line, expected):
    reply = read_reply(request_, line, 5, from_host=False)
    if isinstance(expected, str):
        assert reply.kind is TroubleKind.BAD_REPLY
        assert expected in reply.cause
    else:
        assert repr(reply) == repr(expected)


@pytest.mark.parametrize(
    ("start", "fault", "words"),
    [
        ("say('Welcome!')", "", "Welcome!.*\n.*banners"),
        ("say = print", "", "buffered"),
        ("sys.stdin = sys.stdin.readlines()", "", "reading all input first"),
        ("sys.exit('no such file')", "", "status 1.*\n.*no such file"),
        ("time.sleep(60)", "", "no reply came"),
        ("", "reply['protocol'] = 2", "`protocol` is 2"),
        ("", "reply['levels'] = ['scores']", 'at least one of "score"'),
        ("", "reply = request", "no `levels`"),
        ("", "reply = {'error': 'I play yatzy'}", "I play yatzy.*\n.*--rules"),
    ],
)
def test_no_proper_hello_is_an_input_error(program, monkeypatch, start, fault, words):
    monkeypatch.setattr(target_module, "_START_UP_SECONDS", 0)
    with pytest.raises(InputError, match=words), program(fault, start, timeout=QUICK):
        pass


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([], "no command"),
        (["no-such-program"], "was not found"),
        (["node game.js"], "separate words"),
        (["game.js"], "Write `./game.js`"),
        (["./game.js"], "interpreter first"),
    ],
)
def test_a_command_that_cannot_start(tmp_path, monkeypatch, command, words):
    monkeypatch.chdir(tmp_path)
    Path("game.js").touch()
    with (
        pytest.raises(InputError, match=words),
        Target(command_target(command), shipped("handheld").spec),
    ):
        pass


def test_a_launch_can_go_to_another_process():
    launch = python_target("game.py:Card")
    assert pickle.loads(pickle.dumps(launch)) == launch


def ends_soon(pid):
    for _ in range(500):
        try:
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
FAMILY = "reply.update(total=os.getpid(), bonuses=child.pid)"


@needs_proc
@pytest.mark.parametrize("detached", [False, True])
def test_no_process_is_left_behind(program, detached):
    start = f"child = subprocess.Popen(['sleep', '60'], start_new_session={detached})"
    with program(FAMILY, start) as target:
        [reply] = target.run_one([NEW]).replies
    assert all(map(ends_soon, [reply.total, reply.bonuses]))


@needs_proc
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_checker(program, number):
    stubborn = FAMILY + "\nif first: time.sleep(60)"
    launch = program(stubborn, "child = subprocess.Popen(['sleep', '60'])").launch
    checker = f"""
import signal
from yahtzee_oracle.game.steps import *
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.targets import *
signal.signal(signal.SIGINT, signal.default_int_handler)
with Target({launch!r}, load_spec("plain"), timeout=60) as target:
    [reply] = target.run_one([{NEW}]).replies
    print(reply.total, reply.bonuses, flush=True)
    target.run_one([{score(1)}])
"""
    with subprocess.Popen([sys.executable, "-c", checker], stdout=subprocess.PIPE) as process:
        pids = process.stdout.readline().decode().split()
        os.kill(process.pid, number)
    assert len(pids) == 2
    assert all(map(ends_soon, pids))
