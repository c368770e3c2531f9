"""Many games at once on NumPy arrays, for simulation and learning.

An action is a number below ACTION_COUNT:

    0 to 12         fill that box of BOXES
    THROW + hold    throw again, keeping die i if bit i of `hold` (0 to 30) is set
    WAIT            do nothing, which is the only action of a finished game
"""

from yahtzee_ref.batch.games import Batch
from yahtzee_ref.batch.loops import ACTION_COUNT, THROW, WAIT

__all__ = ["ACTION_COUNT", "THROW", "WAIT", "Batch"]
