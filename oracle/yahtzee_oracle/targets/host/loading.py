"""Imports a target's file or module, and finds the name in it."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from types import ModuleType

from .calling import WHAT_A_TARGET_IS
from .crashes import Unusable
from .files import OUR_PACKAGE

_ABSENT = object()


class _OurPackage:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != os.path.basename(OUR_PACKAGE):
            return None
        return PathFinder.find_spec(name, [os.path.dirname(OUR_PACKAGE)])


def offer_our_package() -> None:
    """Lets any Python import `yahtzee_oracle.adapters`, but nothing that is installed beside it."""
    sys.meta_path.append(_OurPackage)


def import_source(source: str) -> ModuleType:
    sys.argv = [source]
    if source.endswith(".py") or os.path.dirname(source):
        return _import_file(source)
    sys.path.insert(0, os.getcwd())
    try:
        return importlib.import_module(source)
    except ModuleNotFoundError as error:
        if not f"{source}.".startswith(f"{error.name}."):
            raise
        raise Unusable(
            f"There is no module `{error.name}`, installed or in the current folder.",
            "For a file, write `path/to/file.py:NAME`. For another language, `-- COMMAND`.",
        ) from None


def _import_file(source: str) -> ModuleType:
    if not os.path.isfile(source):
        raise Unusable(f"There is no file `{source}`.", "Give its path from the current folder.")
    path = os.path.abspath(source)
    folder, file_name = os.path.split(path)
    sys.path.insert(0, folder)
    name = os.path.splitext(file_name)[0]
    while name in sys.modules:
        name += "_"
    loader = SourceFileLoader(name, path)
    spec = spec_from_loader(name, loader)
    assert spec
    sys.modules[name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module


def find(module: ModuleType, name: str, source: str) -> object:
    found: object = module
    for part in name.split("."):
        owner, found = found, getattr(found, part, _ABSENT)
        if found is _ABSENT:
            raise Unusable(f"`{source}` has no `{name}`.", _what_it_has(owner, part))
    return found


def _what_it_has(owner: object, wanted: str) -> str:
    from difflib import get_close_matches

    names = [key for key in dir(owner) if key[0] != "_" and callable(getattr(owner, key, None))]
    spelled = {name.lower(): name for name in names}
    if nearest := get_close_matches(wanted.lower(), spelled, n=1):
        return f"Did you mean `{spelled[nearest[0]]}`?"
    return f"It has: {', '.join(names[:20])}." if names else WHAT_A_TARGET_IS
