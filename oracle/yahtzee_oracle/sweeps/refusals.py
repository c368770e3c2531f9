"""The refusal of work that does not fit in memory."""

from yahtzee_oracle.errors import InputError


class TooLarge(InputError):
    def __init__(self, what: str, size: str, advice: str) -> None:
        super().__init__(f"{what}: it has {size}. {advice}")
        self.size = size
