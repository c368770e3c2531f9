"""Users' text stays text, and a file is written whole or not at all."""

import os
import subprocess
import sys

import pytest

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.reporting.printable import markdown, one_line, printable


def test_control_characters_are_spelled_out():
    assert printable("é\x1b[2J\r\u202e\ud800\nok") == "é\\x1b[2J\\r\\u202e\\ud800\nok"
    assert one_line("a\nb\tc") == "a b c"


def test_in_markdown_only_code_is_markup():
    text = "# <b>a_b</b> *[x](y)* `x<y`"
    assert markdown(text) == r"\# &lt;b&gt;a_b&lt;/b&gt; \*\[x\](y)\* `x<y`"


def test_the_old_file_stays_if_writing_fails(tmp_path):
    def pieces():
        yield b"half"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "kept.json").write_text("old")
    with pytest.raises(InputError, match="No space left"):
        write_whole(path, pieces())
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["kept.json"])


def test_a_link_and_the_permissions_stay(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_whole(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("output", "words"), [("> /dev/full", "No space"), (">&-", "closed")])
def test_output_that_cannot_be_written_is_a_plain_error(output, words):
    command = f"'{sys.executable}' -m yahtzee_oracle rules {output}"
    run = subprocess.run(["sh", "-c", command], capture_output=True, text=True)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert words in run.stderr
