"""A slow target, by a clock that each reply moves on."""

import pytest

from tests.oracle.check.helpers import suite_of
from yahtzee_oracle.check.checker import Options, check
from yahtzee_oracle.check.run.subject import InProcess
from yahtzee_oracle.game.replies import Points
from yahtzee_oracle.protocol.server import OracleResponder

SECONDS_A_REPLY = 0.005


@pytest.fixture
def slow_check(monkeypatch):
    now, suite = [0.0], suite_of("official", True)
    for module in ("checker", "run.session", "run.sending"):
        monkeypatch.setattr(f"yahtzee_oracle.check.{module}.monotonic", lambda: now[0])

    def run(wrong_box=None, **options):
        class Slow(OracleResponder):
            def answer(self, step):
                now[0] += SECONDS_A_REPLY
                return Points(super().answer(step).points + (step.box == wrong_box))

        told = []
        options = Options("score", tell=lambda text: told.append((now[0], text)), **options)
        return check(suite, InProcess(lambda: Slow(suite.machine)), options), now[0], told

    return run


def test_a_slow_target_gets_an_estimate_early(slow_check):
    report, _, [(when, text)] = slow_check()
    assert report.conforms and when < 3
    assert "5.0 ms a reply" in text and "101,088 requests will take about 8 minutes" in text


def test_a_budget_ends_in_time_and_is_no_pass(slow_check):
    report, spent, _ = slow_check(budget=5, accept=["aces"])
    assert (report.verdict, report.no_longer_found) == ("undecided", [])
    assert spent < 5.1
    assert "`--budget` left out cases of the level `score`" in report.as_text()


def test_a_budget_tries_every_box_first(slow_check):
    report, spent, _ = slow_check("yahtzee", budget=2)
    assert (report.wrong_boxes, report.verdict) == (["yahtzee"], "fails")
    assert spent < 2.1
