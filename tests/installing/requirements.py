"""What pyproject.toml requires. As a program, it prints a Python and then constraints for pip."""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def required(**environment):
    """The allowed versions by name, on this system or on the one that the markers describe."""
    allowed = {}
    for each in map(Requirement, PROJECT["dependencies"]):
        if each.marker is None or each.marker.evaluate(environment):
            allowed[each.name] = allowed.get(each.name, SpecifierSet()) & each.specifier
    return allowed


def lowest(versions):
    [bound] = [each.version for each in versions if each.operator == ">="]
    return bound


if __name__ == "__main__":
    if sys.argv[1] == "newest":
        print("python")
    else:
        python = lowest(SpecifierSet(PROJECT["requires-python"]))
        print(f"python={python}")
        for name, versions in required(python_version=python).items():
            print(f"{name}=={lowest(versions)}")
