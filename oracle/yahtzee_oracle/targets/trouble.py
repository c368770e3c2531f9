"""What can go wrong with a target, other than a wrong answer."""

from dataclasses import dataclass
from enum import StrEnum
from textwrap import indent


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
    """What a target did in place of a proper reply."""

    kind: TroubleKind
    cause: str
    """A sentence that says what happened."""
    fix: str
    """A sentence or two on the likely fix."""
    detail: str = ""
    """The target's own traceback, where it was stuck, or the end of its standard error."""
    place: str = ""
    """The file and line that raised, for a crash."""
    field: str = ""
    """The field that is missing or has the wrong type, for a bad reply."""

    def explain(self) -> str:
        """The cause, the detail and the fix, on lines of their own."""
        return "\n".join(filter(None, [self.cause, indent(self.detail, "    "), self.fix]))
