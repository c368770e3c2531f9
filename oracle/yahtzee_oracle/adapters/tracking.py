"""Follows dice that a game moves around."""

from __future__ import annotations

from collections.abc import Sequence


class DiceTracker:
    """The checker keeps each die in its place. This translates for a game that does not."""

    def __init__(self) -> None:
        self._dice: list[int] = []

    def throw(self, hold: Sequence[bool], faces: Sequence[int]) -> list[int]:
        """Notes a throw that the game accepts, and returns the faces of the dice that it throws."""
        self._dice = [self._dice[i] if hold[i] else face for i, face in enumerate(faces)]
        return [face for i, face in enumerate(faces) if not hold[i]]

    def places_to_throw(self, hold: Sequence[bool], shown: Sequence[int]) -> list[int]:
        """Where in `shown` the dice that are not held lie, counting from 0."""
        places = self._places_in(shown)
        return sorted(place for i, place in enumerate(places) if not hold[i])

    def in_place(self, shown: Sequence[int]) -> list[int]:
        """The game's dice in the checker's order. No face changes, so a wrong one still shows."""
        return [shown[place] for place in self._places_in(shown)]

    def _places_in(self, shown: Sequence[int]) -> list[int]:
        """For each of the checker's dice, its place in `shown`."""
        free = list(range(len(shown)))
        if len(shown) != len(self._dice):
            return free
        found = {}
        for die, face in enumerate(self._dice):
            alike = [place for place in free if shown[place] == face]
            if alike:
                found[die] = alike[0]
                free.remove(alike[0])
        return [found[die] if die in found else free.pop(0) for die in range(len(shown))]
