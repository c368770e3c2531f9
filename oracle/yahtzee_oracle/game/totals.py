"""A mistake in a running total is carried along, so only a change in the error is a new one."""


class RunningError:
    def __init__(self) -> None:
        self.carried = 0
        """By how much the total was too high when it was last seen."""

    def new_error(self, stated: int, right: int) -> int:
        """How much of this total's error is new. A total that has come right again has none."""
        before, self.carried = self.carried, stated - right
        return self.carried - before if self.carried else 0
