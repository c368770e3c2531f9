from itertools import count

import pytest

from yahtzee_oracle import cache


@pytest.fixture
def derive(tmp_path, monkeypatch):
    """Gives how often the result has been derived."""
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    times = count(1)
    return lambda key="key": cache.cached_json("kind", key, lambda: next(times))


def test_a_result_is_derived_once_for_each_key(derive):
    assert [derive(), derive(), derive("other")] == [1, 1, 2]


def test_a_damaged_entry_is_derived_again(derive):
    derive()
    path = cache.entry_path("kind", "key")
    path.write_bytes(path.read_bytes()[:-1] + b"7")
    assert [derive(), derive()] == [2, 2]


def test_a_folder_that_cannot_be_written_only_costs_time(derive):
    cache.cache_folder().write_text("a file is in the way")
    assert [derive(), derive()] == [1, 2]
