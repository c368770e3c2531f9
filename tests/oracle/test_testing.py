import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.running import shipped
from yahtzee_oracle import InputError, testing
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.testing import rule_tests
from yahtzee_ref import Card, score

FAULTY = """
    from yahtzee_oracle.testing import rule_tests
    from yahtzee_ref import score

    def faulty(dice, box):
        return 35 if box == "small_straight" and score(dice, box) else score(dice, box)
"""


def run_pytest(folder, files, *options, python=sys.executable):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(dedent(text))
    words = [python, "-P", "-m", "pytest", "-v", "-p", "no:cacheprovider", *options]
    out = subprocess.run(words, cwd=folder, capture_output=True, text=True).stdout
    return out, dict(re.findall(r"::(\w+\[\w+\]) ([A-Z]+)", out))


def having(outcome, outcomes):
    return [name for name in outcomes if outcomes[name] == outcome]


@pytest.mark.slow
def test_a_function_in_the_test_file_fails_only_the_rule_that_it_breaks(tmp_path):
    text = f"""{FAULTY}
    test_it = rule_tests(faulty)
    test_known = rule_tests(lambda dice, box: faulty(dice, box), accept=["small_straight", "aces"])
    """
    out, outcomes = run_pytest(tmp_path, {"test_mine.py": text})
    assert having("FAILED", outcomes) == ["test_it[small_straight]"]
    assert having("XFAIL", outcomes) == ["test_known[small_straight]"]
    assert having("SKIPPED", outcomes) == []
    assert outcomes["test_it[chance]"] == "PASSED"
    assert "A small straight earns 30." in out
    assert "actual:   points 35" in out
    assert "aces no longer has a finding" in out


@pytest.mark.slow
def test_a_class_in_a_package_on_pytests_own_path(tmp_path):
    files = {
        "pytest.ini": "[pytest]\npythonpath = src",
        "src/mine.py": "from yahtzee_ref import Card",
        "checks/__init__.py": "",
        "checks/base.py": "from mine import Card",
        "checks/test_mine.py": """
            from yahtzee_oracle.testing import rule_tests
            from .base import Card

            class Mine(Card):
                pass

            test_it = rule_tests(Mine, seed=3)
        """,
    }
    _, outcomes = run_pytest(tmp_path, files)
    assert set(outcomes.values()) == {"PASSED"}
    assert "test_it[joker_goes_low]" in outcomes
    assert "test_it[three_throws]" not in outcomes


@pytest.mark.slow
def test_a_command_starts_once_and_not_at_collection(tmp_path):
    files = {
        "serve.sh": f"echo >> starts; exec '{sys.executable}' -m yahtzee_oracle serve",
        "test_mine.py": f"""{FAULTY}
    test_it = rule_tests(["sh", "serve.sh"], level="score")
    """,
    }
    out, _ = run_pytest(tmp_path, files, "--collect-only")
    assert "test_it[full_house]" in out
    assert not (tmp_path / "starts").exists()
    _, outcomes = run_pytest(tmp_path, files)
    assert set(outcomes.values()) == {"PASSED"}
    assert (tmp_path / "starts").read_text() == "\n"


def test_target_strings_skip_other_levels_and_fail_if_they_do_not_load(tmp_path):
    text = f"""{FAULTY}
    test_it = rule_tests("yahtzee_ref:score", rules="plain")
    test_lost = rule_tests("lost.py:score", level="score")
    """
    out, outcomes = run_pytest(tmp_path, {"test_mine.py": text})
    assert (outcomes["test_it[aces]"], outcomes["test_it[box_open]"]) == ("PASSED", "SKIPPED")
    assert having("FAILED", outcomes) == [name for name in outcomes if "lost" in name] != []
    assert "There is no file `lost.py`." in out


def test_a_python_whose_path_has_an_equals_sign(tmp_path):
    (tmp_path / "a=b").symlink_to(sys.prefix)
    python = tmp_path / "a=b" / Path(sys.executable).relative_to(sys.prefix)
    text = """
    from yahtzee_oracle import load_rules
    from yahtzee_oracle.testing import rule_tests

    test_it = rule_tests(load_rules("crag").score, rules="crag")
    """
    _, outcomes = run_pytest(tmp_path, {"test_mine.py": text}, "test_mine.py", python=python)
    assert set(outcomes.values()) == {"PASSED"}


def test_an_undecided_check_is_no_pass():
    report = CheckReport("mine", shipped("crag"), undecided=["The solver gave up."])
    with pytest.raises(pytest.fail.Exception, match=r"undecided\. The solver gave up"):
        testing._judge(report, "any_other_rule", [])


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (score, {"level": "cards"}, "Its levels are: score, card"),
        (score, {"accept": ["jokr"]}, "Did you mean `joker`?"),
        (score, {"timeout": 0}, "positive number"),
        (Card(), {}, "neither a function nor a class"),
    ],
)
def test_a_wrong_argument_is_refused_at_once(target, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rule_tests(target, **options)
