import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from tests.impl.terminal.games import rules_of
from tests.impl.terminal.moves import JOKER, RUN, SIXES, last_turn, throw
from yahtzee_ref import RULE_SETS
from yahtzee_ref.terminal import files

VERSION_1 = Path(__file__).parent / "version_1"
SAVED = json.loads((VERSION_1 / "handheld.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json*")}


def test_version_1_still_opens_and_throws_the_same_dice(folder, start):
    shutil.copytree(VERSION_1, folder)
    session = start(seed=None)
    assert (session.display.total, session.display.roll_value) == (180, 25)
    assert session.high_score == 312
    assert throw(session).display.dice == (4, 3, 5, 5, 5)


def test_a_version_1_game_records_its_throws_from_the_next_turn_on(folder, start):
    shutil.copytree(VERSION_1, folder)
    session = throw(start(seed=None))
    session.select()
    session.enter()
    session.settle()
    assert [roll.turn for roll in throw(session).position.rolls] == [4]
    assert start(seed=None).position == session.position


def test_a_finished_game_is_kept_with_every_throw(folder, start):
    session = start(replace(last_turn(RUN), dice=None, throws=0, arrow=None))
    first = throw(session).display.dice
    session.hold(2)
    throw(session).select()
    session.enter()
    kept = json.loads((folder / "handheld-last-game.json").read_text())
    assert len(kept["entries"]) == 13
    assert kept["rolls"] == [
        {"turn": 13, "held": [False] * 5, "dice": list(first)},
        {"turn": 13, "held": [False, True, False, False, False], "dice": kept["entries"][-1][0]},
    ]


OTHERS = ["generala", "maxi-yatzy", "crag", "handheld-forced-box"]


@pytest.mark.parametrize(
    "name",
    [
        "handheld",
        *(pytest.param(name, marks=pytest.mark.slow) for name in [*RULE_SETS[1:], *OTHERS]),
    ],
)
def test_every_move_of_a_game_is_resumed(start, name):
    random, rules = Random(name), name if name in RULE_SETS else rules_of(name)
    session = start(rules=rules)
    while True:
        hold = lambda session: session.hold(random.randint(1, session.rules.dice_count))  # noqa: E731
        random.choice([throw, throw, hold, hold, type(session).select, type(session).enter])(
            session
        )
        session.settle()
        if session.display.over:
            break
        resumed = start(rules=rules)
        assert (resumed.display, resumed.position) == (session.display, session.position)
        session = resumed
    assert not start(rules=rules).in_progress


def test_quitting_during_a_throw_does_not_undo_it(start):
    dice = throw(start()).display.dice
    session = start()
    session.new_game()
    session = start()
    session.roll_down()
    assert session.display.rolling
    assert start().display.dice == dice


def test_other_rules_or_another_seed_leave_a_saved_game_alone(start):
    position = throw(start(seed=None)).position
    for other in ({"seed": 1}, {"seed": None, "rules": "official"}):
        session = start(**other)
        assert not session.in_progress
        throw(session).new_game()
    assert start(seed=None).position == position


def test_a_new_game_has_new_dice(start):
    session = throw(start())
    first = session.display.dice
    session.new_game()
    assert throw(session).display.dice != first


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[]",
        pytest.param(b"[" * 100_000, id="deep"),
        json.dumps(SAVED)[:80].encode(),
        *(
            json.dumps(SAVED | change).encode()
            for change in (
                {"version": "1"},
                {"version": 0},
                {"rules": "official"},
                {"seed": "x"},
                {"entries": [[RUN, "aces"], [RUN, "aces"]]},
                {"entries": [[RUN, None]]},
                {"entries": [[RUN, "pair"]]},
                {"dice": [1, 2, 3, 4, 7]},
                {"dice": None},
                {"throws": 0},
                {"throws": 10**12},
                {"throws": 3, "held": [True] * 5},
                {"held": [True]},
                {"arrow": "sixes"},
                {"rolls": "all"},
                {"rolls": [{"turn": 1, "held": [False] * 5, "dice": RUN}]},
                {"rolls": [{"turn": 1, "held": [True] * 5, "dice": SIXES}]},
                {"rolls": [{"turn": 9, "held": [False] * 5, "dice": SIXES}]},
            )
        ),
    ],
)
def test_a_damaged_save_is_set_aside_and_never_overwritten(folder, start, content):
    folder.mkdir()
    (folder / "handheld.json.damaged-1").write_bytes(b"earlier")
    (folder / "handheld.json").write_bytes(content)
    session = throw(start(seed=None))
    [notice] = session.saves.take_notices()
    assert "handheld.json.damaged-2" in notice
    assert (folder / "handheld.json.damaged-1").read_bytes() == b"earlier"
    assert (folder / "handheld.json.damaged-2").read_bytes() == content
    assert start(seed=None).position == session.position


def test_files_from_a_newer_version_stay_as_they_are(folder, start):
    folder.mkdir()
    for name in ("handheld.json", "handheld-high-score.json"):
        (folder / name).write_text('{"version": 2}')
    before = contents(folder)
    session = throw(start(seed=None))
    session.new_game()
    session.saves.offer_high_score(200)
    assert ["newer" in notice for notice in session.saves.take_notices()] == [True, True]
    assert contents(folder) == before


def test_a_second_copy_does_not_touch_the_first_ones_game(start):
    first = throw(start())
    second = start(beside=True)
    throw(throw(second)).new_game()
    assert "another running copy" in second.saves.take_notices()[0]
    assert start().position == first.position


def test_a_read_only_folder_still_resumes(folder, start, monkeypatch):
    start(JOKER)
    before = contents(folder)

    def refuse(path, wait):  # file modes do not stop root, who may be running the tests
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(files, "lock", refuse)
    session = start()
    assert session.position == JOKER
    throw(session).new_game()
    assert "permission denied" in session.saves.take_notices()[0]
    assert contents(folder) == before


def test_a_file_in_place_of_the_folder_does_not_stop_play(folder, start):
    folder.write_text("mine")
    session = throw(start())
    assert session.display.dice
    assert "not being saved" in session.saves.take_notices()[0]
    assert folder.read_text() == "mine"


def test_a_failed_write_keeps_the_last_save_and_saving_recovers(folder, start, monkeypatch):
    session = throw(start())
    before = contents(folder)

    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full_disk)
        session.hold(1)
        session.hold(2)
    assert contents(folder) == before
    assert (session.saves.saving, len(session.saves.take_notices())) == (False, 1)
    session.hold(3)
    assert session.saves.saving
    assert start().position == session.position


def test_a_lower_score_from_another_copy_leaves_the_record(start):
    low = start(last_turn(RUN))
    high = start(last_turn(SIXES), seed=4, beside=True)
    high.enter()
    low.enter()
    assert (high.new_high_score, low.new_high_score, low.high_score) == (True, False, 150)
    assert (start().high_score, start(rules="official").high_score) == (150, 0)


def test_a_damaged_high_score_is_set_aside(folder, start):
    folder.mkdir()
    (folder / "official-high-score.json").write_text('{"version": 1, "total": "many"}')
    start(replace(last_turn(RUN), rules="official")).enter()
    assert "many" in (folder / "official-high-score.json.damaged-1").read_text()
    assert start(rules="official").high_score == 100
