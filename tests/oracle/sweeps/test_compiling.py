import pytest

from yahtzee_oracle import cache
from yahtzee_oracle.sweeps import compiling


def triple(number):
    return 3 * number


def compiles():
    """Whether a new kernel had to be compiled, as in a new process."""
    kernel = compiling.kernel(triple)
    assert kernel(14) == 42
    return bool(kernel.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_machine_code_is_cached_and_rebuilt_when_damaged(folder):
    assert compiles()
    assert not compiles()
    (entry,) = (folder / compiling.KIND).iterdir()
    entry.write_bytes(entry.read_bytes()[:-50] + bytes(50))
    assert compiles()
    assert not compiles()


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("in the way")
    assert compiles()
    assert compiles()
