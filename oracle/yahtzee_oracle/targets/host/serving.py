"""Keeps the protocol's pipes out of the target's reach, and answers what arrives on them."""

from __future__ import annotations

import faulthandler
import io
import json
import os
import signal
import sys
from time import monotonic

from .answering import Host
from .files import UserFiles
from .loading import offer_our_package

_CHUNK = 1 << 16
# Replies to requests that arrived together are written together, unless that takes this long.
_FLUSH_SECONDS = 0.02


class _NoInput(io.StringIO):
    def close(self) -> None:
        """`exit()` closes standard input. Reading it would then raise ValueError, a refusal."""


def main(source: str, name: str, origin: str = "") -> None:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        sys.stdin = _NoInput()
        # A failure to encode what it prints would be a ValueError too.
        sys.stdout = open(1, "w", encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
        sys.dont_write_bytecode = True
        stderr = os.dup(2)
        faulthandler.enable(stderr, all_threads=False)
        if sys.platform != "win32":
            # How the checker asks a target that hangs where it is.
            faulthandler.register(signal.SIGUSR1, stderr)
        offer_our_package()
        _serve(Host(source, name, UserFiles(origin)), requests, replies)


def _serve(host: Host, requests: io.BufferedReader, replies: io.BufferedWriter) -> None:
    answer, decode = host.answer, json.JSONDecoder().decode
    ready: list[str] = []

    def send() -> None:
        replies.write("".join(ready).encode())
        replies.flush()
        ready.clear()

    unfinished = b""
    while chunk := requests.read1(_CHUNK):
        lines, _, unfinished = (unfinished + chunk).rpartition(b"\n")
        due = monotonic() + _FLUSH_SECONDS
        # One call of the decoder is three times as fast as one for each line.
        for request in decode("[" + lines.decode().replace("\n", ",") + "]"):
            ready.append(answer(request))
            if monotonic() > due:
                send()
                due = monotonic() + _FLUSH_SECONDS
        send()
