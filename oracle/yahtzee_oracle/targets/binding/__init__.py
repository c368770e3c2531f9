"""Binds a Python program as it stands, so that it can be checked with no adapter.

    with bind(Path("game.py")) as binding, Target(binding.launch, binding.rules) as target:
        ...  # check the boxes of `binding.calls`

The program is copied (`copying`), and searched in a process of its own (`examples`, `asking`,
`search`). What is found is Python text, which becomes an adapter (`adapter`) for the usual host.
"""

from yahtzee_oracle.targets.binding.asking import OutOfTime
from yahtzee_oracle.targets.binding.binding import Binding, Draft, bind, draft

__all__ = ["Binding", "Draft", "OutOfTime", "bind", "draft"]
