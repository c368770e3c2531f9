import pytest

from tests.docs.distributions import TARGET, picture


@pytest.mark.slow
def test_the_picture_is_what_make_docs_draws():
    assert TARGET.read_text(encoding="utf-8") == picture()
