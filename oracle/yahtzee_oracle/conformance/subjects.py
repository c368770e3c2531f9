"""What a check questions: a `Target` in a process of its own, or a responder in this one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from yahtzee_oracle.protocol.server import Responder
from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Outcome, Script


class Subject(Protocol):
    timeout: float

    @property
    def name(self) -> str: ...

    @property
    def levels(self) -> Sequence[str]: ...

    def run(self, scripts: Iterable[Script]) -> Iterator[Outcome]: ...

    def restart(self) -> None:
        """The next script meets a subject that has seen nothing."""


class InProcess:
    """A responder that is trusted not to raise, hang or change a request."""

    timeout = DEFAULT_TIMEOUT

    def __init__(self, make: Callable[[], Responder]) -> None:
        self._make, self._responder, self._starts = make, make(), 1
        self.name, self.levels = self._responder.name, self._responder.levels

    def run(self, scripts: Iterable[Script]) -> Iterator[Outcome]:
        for script in scripts:
            yield Outcome(script, list(map(self._responder.answer, script)), None, self._starts)

    def restart(self) -> None:
        self._responder = self._make()
        self._starts += 1
