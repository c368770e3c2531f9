"""Runs somebody else's implementation in a process of its own, however badly it behaves.

    with Target(python_target("game.py:Card"), rules="handheld") as target:
        for outcome in target.run(scripts):
            ...  # outcome.script, outcome.replies, outcome.trouble

See `Target` for the details.
"""

from yahtzee_oracle.targets.launch import Launch, command_target, names_python_object, python_target
from yahtzee_oracle.targets.target import DEFAULT_TIMEOUT, Outcome, Script, Target
from yahtzee_oracle.targets.trouble import Trouble, TroubleKind

__all__ = [
    "DEFAULT_TIMEOUT",
    "Launch",
    "Outcome",
    "Script",
    "Target",
    "Trouble",
    "TroubleKind",
    "command_target",
    "names_python_object",
    "python_target",
]
