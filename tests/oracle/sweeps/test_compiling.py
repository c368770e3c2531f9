import os
import subprocess
import sys

import pytest

from tests.oracle.sweeps.small_games import ONE_BOX, write_rules
from yahtzee_oracle import cache
from yahtzee_oracle.sweeps import compiling


def triple(number):
    return 3 * number


def compiles():
    """Whether a new kernel had to be compiled, as in a new process."""
    kernel = compiling.compile_for(triple, (14,))
    assert kernel(14) == 42
    return bool(kernel.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
@pytest.mark.parametrize("damage", [lambda old: old[:-50] + bytes(50), lambda old: b""])
def test_machine_code_is_cached_and_rebuilt_when_damaged(folder, suffix, damage):
    assert compiles()
    assert not compiles()
    (entry,) = (folder / compiling.KIND).rglob(f"*.{suffix}")
    entry.write_bytes(damage(entry.read_bytes()))
    assert compiles()
    assert not compiles()


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("in the way")
    assert compiles()
    assert compiles()


WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = sys.modules["llvmlite"] = None
"""
RUN = """
import sys
import yahtzee_oracle.analysis.odds, yahtzee_oracle.analysis.optimal, yahtzee_oracle.analysis.values
from yahtzee_oracle.cli.main import main
rules = ["--rules", sys.argv[1]]
for words in (["solve", *rules], ["odds", "total > 9", *rules], ["check", "--exhaustive"]):
    print(main(words))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "env", "advice"),
    [(WITHOUT_NUMBA, {}, "pip install numba"), ("", {"NUMBA_DISABLE_JIT": "1"}, "Unset")],
    ids=["missing", "switched off"],
)
def test_without_numba_the_commands_that_need_it_say_so(tmp_path, before, env, advice):
    command = [sys.executable, "-c", before + RUN, write_rules(tmp_path, ONE_BOX, "# unsolved")]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert done.stdout.split() == ["2"] * 3
    assert done.stderr.count(advice) == 3 and "Traceback" not in done.stderr
