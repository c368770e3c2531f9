"""Calls into a Python program that was written to be played, without starting its game.

The adapters that `adapt` drafts are written with these names. The package uses only the standard
library, and runs in any Python from 3.9.
"""

from yahtzee_oracle.programs.loading import Program
from yahtzee_oracle.programs.reading import points, refused, set_faces, shuffled
from yahtzee_oracle.programs.stand_ins import StandIn
from yahtzee_oracle.programs.supplying import answer, rig, until_input

__all__ = [
    "Program",
    "StandIn",
    "answer",
    "points",
    "refused",
    "rig",
    "set_faces",
    "shuffled",
    "until_input",
]
