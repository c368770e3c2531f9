"""`python __main__.py` reads a question as JSON on standard input, and writes the answer."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("This Python is " + sys.version.split()[0] + ". A target needs 3.9 or later.")

    from importlib import import_module
    from types import ModuleType

    # Our parent packages are entered without being run: they need what this Python may lack.
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [place for place in sys.path if os.path.abspath(place) != folder]
    for name in ("yahtzee_oracle.targets.binding", "yahtzee_oracle.targets", "yahtzee_oracle"):
        folder = os.path.dirname(folder)
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [folder]
    import_module("yahtzee_oracle.targets.binding.search.answering").main()
