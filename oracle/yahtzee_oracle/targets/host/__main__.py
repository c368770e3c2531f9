"""`python __main__.py SOURCE NAME [ORIGIN]` starts the host without importing its parents."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        import json

        sys.stdin.readline()
        cause, fix = "Its Python is " + sys.version.split()[0] + ".", "Use 3.9 or later."
        print(json.dumps({"error": cause, "fix": fix, "traceback": "", "place": ""}))
        sys.exit()

    # Python has put this folder on the import path, where it would hide the target's modules.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]

    from importlib import import_module
    from types import ModuleType

    package = sys.modules["_yahtzee_host"] = ModuleType("_yahtzee_host")
    package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    import_module("_yahtzee_host.serving").main(*sys.argv[1:])
