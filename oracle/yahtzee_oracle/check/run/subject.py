"""What a check questions: a `Target` in a process of its own, or a responder in this one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from yahtzee_oracle.game.replies import Reply
from yahtzee_oracle.game.steps import Step, box_of
from yahtzee_oracle.protocol.server import Responder
from yahtzee_oracle.targets import Outcome, Script, Trouble, TroubleKind


class Subject(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def levels(self) -> Sequence[str]: ...

    def run(self, scripts: Iterable[Script], patience: float = 1.0) -> Iterator[Outcome]:
        """`patience` is the share of its usual time that each reply is allowed."""

    def restart(self) -> None:
        """The next script meets a subject that has seen nothing."""


class InProcess:
    """A responder that is trusted not to hang or exit."""

    def __init__(self, make: Callable[[], Responder]) -> None:
        self._make, self._responder, self._starts = make, make(), 1
        self.name, self.levels = self._responder.name, self._responder.levels

    def run(self, scripts: Iterable[Script], patience: float = 1.0) -> Iterator[Outcome]:
        for script in scripts:
            replies, trouble = list[Reply](), None
            try:
                replies.extend(map(self._responder.answer, script))
            except ValueError as error:  # such as a box that it does not know
                trouble = Trouble(TroubleKind.ERROR, str(error), "")
            yield Outcome(script, replies, trouble, self._starts)

    def restart(self) -> None:
        self._responder = self._make()
        self._starts += 1


class Renamed:
    """A subject that has its own names for some boxes."""

    def __init__(self, subject: Subject, names: Mapping[str, str]) -> None:
        self._subject, self._names = subject, names
        self.name, self.levels, self.restart = subject.name, subject.levels, subject.restart

    def run(self, scripts: Iterable[Script], patience: float = 1.0) -> Iterator[Outcome]:
        return self._subject.run((list(map(self._renamed, s)) for s in scripts), patience)

    def _renamed(self, step: Step) -> Step:
        name = self._names.get(box_of(step) or "")
        return replace(step, box=name) if name else step
