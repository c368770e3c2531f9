"""What can go wrong with a target, other than a wrong answer."""

from dataclasses import dataclass
from enum import StrEnum
from textwrap import indent

from yahtzee_oracle.protocol.messages import Request, show


class TroubleKind(StrEnum):
    CRASH = "crash"
    """A Python target raised an exception that is no refusal."""
    ERROR = "error"
    """The reply was `{"error": ...}`."""
    BAD_REPLY = "bad_reply"
    """The reply lacks a required key, or a known key has the wrong type."""
    NOISE = "noise"
    """Output that is no reply: not a JSON object, an endless line, or a line too many."""
    EXIT = "exit"
    HANG = "hang"

    @property
    def is_fatal(self) -> bool:
        """Whether the process is lost. That costs a restart, and a hang its time-out too."""
        return self in (TroubleKind.NOISE, TroubleKind.EXIT, TroubleKind.HANG)


@dataclass(frozen=True)
class Trouble:
    kind: TroubleKind
    request: Request
    """The request that got no proper reply."""
    cause: str
    """A sentence that says what happened."""
    fix: str
    """A sentence or two on the likely fix."""
    detail: str = ""
    """The target's own traceback, where it was stuck, or the end of its standard error."""

    def explain(self) -> str:
        """The cause, the detail and the fix, on lines of their own."""
        return "\n".join(filter(None, [self.cause, indent(self.detail, "    "), self.fix]))

    def __str__(self) -> str:
        return f"After {show(self.request)}: {self.explain()}"
