"""A fault, while it is being diagnosed. `findings` turns it into a `Finding`."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from yahtzee_oracle.check.diagnose.explanations import Explanation
from yahtzee_oracle.check.diagnose.model import Mismatch
from yahtzee_oracle.game.steps import Enter


@dataclass(eq=False)
class Fault:
    rules: list[str]
    """The rule that it is blamed on, and any others that it breaks."""
    explains: Callable[[Mismatch], bool]
    """Whether a mismatch of the same model as its own is one more case of it."""
    mismatches: list[Mismatch] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    """The edits that reproduce it in every game, and that no reply has told apart."""
    entries: dict[Enter, Mismatch] = field(default_factory=dict)
    """For a fault that shows on an empty card: each entry that goes wrong there."""
    notes: list[str] = field(default_factory=list)
    symptom: Hashable = None
    """What sets a crash or the like apart from other faults of the same rule."""
    spoiled: list[Mismatch] = field(default_factory=list)
    """Steps that its edit gets wrong, which another fault may yet account for."""
    is_exact: bool = True
    """False if none did, so that the edit is only roughly what the target does."""

    def claim(self, mismatches: Iterable[Mismatch]) -> list[Mismatch]:
        """Takes those that it explains, and returns the rest."""
        rest: list[Mismatch] = []
        for mismatch in mismatches:
            (self.mismatches if self.explains(mismatch) else rest).append(mismatch)
        return rest


def symptom_of(mismatch: Mismatch) -> Hashable:
    """The same for all trouble of one cause: for an exception, the line that raised it."""
    if trouble := mismatch.trouble:
        return trouble.kind, trouble.place or trouble.fix, trouble.field
    if mismatch.is_wrong_refusal:
        return "refusal", getattr(mismatch.actual, "place", None)
    return None
