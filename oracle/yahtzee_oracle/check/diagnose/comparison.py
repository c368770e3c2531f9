"""How the runs of one level stand against the model, as it takes in one fault after another."""

from collections.abc import Iterable, Sequence
from random import Random

from yahtzee_oracle.check.diagnose.fault import Fault
from yahtzee_oracle.check.diagnose.model import Mismatch, Model, agreement
from yahtzee_oracle.check.run.session import Run

MOST_SAMPLED = 3000


class Comparison:
    def __init__(self, model: Model, runs: Sequence[Run], failing: Sequence[Run]) -> None:
        self.model = model
        self.unexplained: list[Mismatch] = []
        """The first mismatch of each run that the model does not reproduce yet."""
        self.crashes: list[Fault] = []
        """Crashes and wrong refusals. The model cannot hold them, so they claim their cases."""
        wrong = set(map(id, failing))
        self._agreeing = _sampled([run for run in runs if id(run) not in wrong])
        self.add(failing)

    def agreeing(self, on_an_empty_card: bool = False) -> list[Run]:
        """Runs that the model reproduces, in an order in which the first few are a fair sample."""
        self._agreeing = _sampled(self._agreeing)
        return [run for run in self._agreeing if run.has_one_turn or not on_an_empty_card]

    def probes(self) -> list[Mismatch]:
        return [mismatch for mismatch in self.unexplained if mismatch.run.has_one_turn]

    def games(self) -> list[Mismatch]:
        return [mismatch for mismatch in self.unexplained if not mismatch.run.has_one_turn]

    def add(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self._file(run, self.model.mismatch(run))

    def move_to(self, model: Model, fault: Fault | None = None) -> None:
        """The fault that the new model has taken in gets the mismatches that go away."""
        self.model, mismatches, self.unexplained = model, self.unexplained, []
        boxes = {entry.box for entry in fault.entries} if fault else set()
        for old in mismatches:
            # On an empty card, one box does not affect another.
            if (
                boxes
                and old.run.has_one_turn
                and getattr(old.step, "box", None) not in {*boxes, None}
            ):
                self.unexplained.append(old._replace(model=model))
                continue
            new = model.mismatch(old.run)
            if fault and agreement(new) > agreement(old):
                fault.mismatches.append(old)
            self._file(old.run, new)

    def _file(self, run: Run, mismatch: Mismatch | None) -> None:
        if mismatch is None:
            self._agreeing.append(run)
        elif _is_a_fault(mismatch):
            crash = next((fault for fault in self.crashes if fault.explains(mismatch)), None)
            (crash.mismatches if crash else self.unexplained).append(mismatch)


def _is_a_fault(mismatch: Mismatch) -> bool:
    """It is none if only the model is wrong, or if the rules do not say what should happen."""
    first_wrong = mismatch.run.first_wrong()
    if first_wrong is None or first_wrong > mismatch.at:
        return False
    # What an illegal move leads to, once it has been accepted, is anybody's guess.
    last = mismatch.at - ("ok" in mismatch.wrong or not mismatch.wrong)
    illegal = (at for at in mismatch.run.case.refusals if at <= last)
    if any(getattr(mismatch.run.replies[at], "ok", False) for at in illegal):
        return False
    guard = mismatch.guard if first_wrong < mismatch.at else None
    return guard is None or guard.checked


def _sampled(runs: Sequence[Run]) -> list[Run]:
    """Whole games tell more than sweeps and probes, so they go first."""
    kinds: list[list[Run]] = [[], [], []]
    for run in runs:
        kinds[2 if run.is_sweep else run.is_probe].append(run)
    random = Random(0)
    return [run for some in kinds for run in random.sample(some, min(len(some), MOST_SAMPLED))]
