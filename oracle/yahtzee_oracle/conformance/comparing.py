"""Holds a target's replies to a case, and says at which steps something new goes wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from yahtzee_oracle.conformance.cases import Case
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Reply, Request, show
from yahtzee_oracle.targets import Trouble, TroubleKind

# A mistake in one of these is carried along, so only a change in the error is a new mistake.
RUNNING_SUMS = ("total", "upper_subtotal", "bonuses")
# A target that gets only these wrong is still playing the same game as the oracle.
_SURVIVABLE = {
    Level.SCORE: set(),
    Level.CARD: {*RUNNING_SUMS, "over"},
    Level.GAME: {*RUNNING_SUMS, "over"},
    Level.DEVICE: {"upper_subtotal", "over", "roll_value"},
}


@dataclass(frozen=True, eq=False)
class Mismatch:
    case: Case
    index: int
    replies: Sequence[Reply]
    """The target's, to the whole case or up to its trouble."""
    wrong: tuple[str, ...] = ()
    """The keys that go wrong here."""
    carried: Mapping[str, int] = field(default_factory=dict)
    """By how much each running sum was out before."""
    earlier: tuple[int, ...] = ()
    """The steps of the case that went wrong before."""
    trouble: Trouble | None = None
    stands_for: int = 1
    """How many failing cases it was studied in place of."""

    @property
    def request(self) -> Request:
        return self.case.script[self.index]

    @property
    def expected(self) -> Reply:
        return self.case.expected[self.index]

    @property
    def actual(self) -> Reply:
        return self.replies[self.index] if self.index < len(self.replies) else {}

    def error(self, key: str) -> int:
        """How much too high a number comes out in this step."""
        if key not in self.wrong or not isinstance(self.actual[key], int):
            return 0
        return int(self.actual[key] - (self.expected[key] or 0) - self.carried.get(key, 0))


def agrees(expected: Reply, actual: Reply) -> bool:
    """Whether each observation that is present is right."""
    return all(actual.get(key, value) == value for key, value in expected.items())


def compare(case: Case, replies: Sequence[Reply], trouble: Trouble | None = None) -> list[Mismatch]:
    """The mismatches, up to the step after which the two no longer play the same game."""
    if replies == case.expected:
        return []
    found: list[Mismatch] = []
    carried: dict[str, int] = {}
    for index, (expected, actual) in enumerate(zip(case.expected, replies, strict=False)):
        if not carried and actual.items() <= expected.items() and "total" in actual:
            continue
        wrong = [key for key, value in expected.items() if actual.get(key, value) != value]
        errors = {k: actual[k] - expected[k] for k in RUNNING_SUMS if k in actual and k in expected}
        wrong = [key for key in wrong if key not in errors or errors[key] != carried.get(key)]
        if "over" in wrong and any("over" in before.wrong for before in found):
            wrong.remove("over")
        earlier = tuple(before.index for before in found)
        if wrong:
            found.append(Mismatch(case, index, replies, tuple(wrong), carried, earlier))
            if not _SURVIVABLE[case.level].issuperset(wrong):
                return found
        elif "total" not in actual and _fills_the_card(case, index):
            lack = _lack_of_total(case.script[index], actual)
            return [*found, Mismatch(case, index, replies, (), carried, earlier, lack)]
        carried = {key: error for key, error in (carried | errors).items() if error}
    if trouble:
        earlier = tuple(before.index for before in found)
        found.append(Mismatch(case, len(replies), replies, (), carried, earlier, trouble))
    return found


def _fills_the_card(case: Case, index: int) -> bool:
    return bool(case.expected[index].get("ok") and case.expected[index]["over"])


def _lack_of_total(request: Request, reply: Reply) -> Trouble:
    cause = f"The card is full, but its reply {show(reply)} has no `total`."
    fix = "Show `total`: it is required once the card is full."
    return Trouble(TroubleKind.BAD_REPLY, request, cause, fix)
