import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from numba import njit

import yahtzee_ref
from yahtzee_ref import BOXES, RULE_SETS, score
from yahtzee_ref.engine import compiled, kernel
from yahtzee_ref.engine.dice import ROLLS
from yahtzee_ref.engine.tables import table_of

FIVE_ALIKE = [roll for roll, dice in enumerate(ROLLS) if len(set(dice)) == 1]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_compiled_kernel_answers_as_python_does(rules):
    random, table, array = Random(1), table_of(rules), compiled.table_array(rules)
    for _ in range(300):
        summary = 0
        while summary & kernel.ALL_BOXES != kernel.ALL_BOXES:
            roll = random.choice(random.choice([FIVE_ALIKE, range(252)]))
            case = summary, roll, random.randrange(13)
            legal, gain, after = kernel.step(table, *case)
            assert compiled.step(array, *case) == (legal, gain, after)
            assert compiled.points(array, *case) == kernel.points(table, *case)
            assert legal or (gain, after) == (0, summary)
            summary = after


SUMMARY_LIMIT = 4 << kernel.BONUSES_SHIFT  # its top bits count up to three bonuses


@njit
def totals_by_summary(table, rolls):
    lowest, highest = np.full(SUMMARY_LIMIT, 9999), np.full(SUMMARY_LIMIT, -1)
    lowest[0] = highest[0] = 0
    for summary in range(SUMMARY_LIMIT):  # every entry leads to a larger summary
        if highest[summary] >= 0:
            for roll in rolls:
                for box in range(13):
                    legal, gain, after = compiled.step(table, summary, roll, box)
                    if legal:
                        lowest[after] = min(lowest[after], lowest[summary] + gain)
                        highest[after] = max(highest[after], highest[summary] + gain)
    return lowest, highest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "summaries", "maximum"), [("handheld", 761_536, 675), ("official", 536_448, 1575)]
)
def test_the_reachable_summaries_and_the_extreme_totals(rules, summaries, maximum):
    # Five alike apart, one roll for each value of each box reaches all that any roll does.
    by_value = {
        (box, score(dice, box)): roll
        for roll, dice in enumerate(ROLLS)
        for box in BOXES
        if roll not in FIVE_ALIKE
    }
    rolls = np.unique([*by_value.values(), *FIVE_ALIKE])
    lowest, highest = totals_by_summary(compiled.table_array(rules), rolls)
    full = slice(kernel.ALL_BOXES, None, kernel.ALL_BOXES + 1)
    assert ((highest >= 0).sum(), lowest[full].min(), highest[full].max()) == (
        summaries,
        5,
        maximum,
    )


@pytest.fixture
def package(tmp_path):
    """A copy of the package that a test may change."""
    source, ignore = Path(yahtzee_ref.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(source, tmp_path / "yahtzee_ref", ignore=ignore)


def run_beside(package, code):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= {"HOME": str(package / "home"), "XDG_CACHE_HOME": str(package / "home")}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=package.parent, env=env, text=True).strip()


USES_THE_KERNEL = """
from yahtzee_ref.engine import compiled, kernel

@compiled.jit
def gain(table):
    return kernel.step(table, kernel.YAHTZEE_FILLED + kernel.YAHTZEE_SCORED, 0, 0)[1]

print(gain(compiled.table_array("handheld")), sum(gain.stats.cache_hits.values()))
"""


@pytest.mark.slow
def test_cached_code_is_reused_until_the_kernel_changes(package):
    (package / "user.py").write_text(USES_THE_KERNEL)
    assert run_beside(package, "import yahtzee_ref.user") == "105 0"
    assert run_beside(package, "import yahtzee_ref.user") == "105 1"
    source = package / "engine" / "kernel.py"
    source.write_text(source.read_text().replace("YAHTZEE_BONUS = 100", "YAHTZEE_BONUS = 200"))
    assert run_beside(package, "import yahtzee_ref.user") == "205 0"


def test_it_works_where_no_cache_can_be_written(package):
    (package / "user.py").write_text(USES_THE_KERNEL)
    # A file in place of each folder stops even root, whom permissions would not.
    for folder in ("home", "__pycache__", "engine/__pycache__"):
        (package / folder).touch()
    assert run_beside(package, "import yahtzee_ref.user") == "105 0"


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_emptied_cache_file_is_compiled_again(package, suffix):
    (package / "user.py").write_text(USES_THE_KERNEL)
    assert run_beside(package, "import yahtzee_ref.user") == "105 0"
    (entry,) = package.rglob(f"user.*.{suffix}")
    entry.write_bytes(b"")
    assert run_beside(package, "import yahtzee_ref.user") == "105 0"
    assert run_beside(package, "import yahtzee_ref.user") == "105 1"


@pytest.mark.parametrize(
    ("before", "advice"),
    [
        ("sys.modules['numba'] = None", "pip install"),
        ("os.environ['NUMBA_DISABLE_JIT'] = '1'", "Unset"),
    ],
)
def test_without_numba_the_batch_engine_says_so(package, before, advice):
    code = f"import os, sys\n{before}\ntry: import yahtzee_ref.batch\n"
    assert advice in run_beside(package, code + "except ImportError as error: print(error)")
