"""A process that speaks the protocol for a Python function or class.

It runs in the target's own Python, which may be 3.9 and have nothing installed. So this package
uses only the standard library, and imports its own modules by relative names.

Its replies add to the protocol's. A crash is `{"error", "fix", "traceback", "place"}`, and a
refusal by ValueError has `reason`, `traceback` and `place`. It also answers
`{"op":"trace","steps":[...]}`, with the lines that the last step runs.
"""

from .calling import Calls
from .crashes import Unusable

__all__ = ["Calls", "Unusable"]
