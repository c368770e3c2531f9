"""Whether the game's own calls of a function fit its parameters, judged from the text."""

from __future__ import annotations

import ast
import builtins
from types import FunctionType, ModuleType

from yahtzee_oracle.programs import StandIn
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench


def failing_call(bench: Workbench, unit: Unit) -> tuple[ast.Call, Unit] | None:
    """A call of the function that must fail, with the code that it stands in."""
    source, node = bench.source, unit.node
    # Another function or a variable of its name may be what the game calls.
    is_unique = source.named.get(unit.name) == [unit] and unit.name not in source.assigned
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return None
    sites = [
        (call, caller)
        for call, caller in source.call_sites.get(unit.name, [])
        if caller in source.live and unit.name in caller.reads
        if is_unique or _is_on_its_class(bench, unit, call)
        if not _is_a_librarys(bench, call, caller)
    ]
    failing = [
        (call, caller)
        for call, caller in sites
        if not any(_fits(node.args, call, each) for each in _objects_passed(bench, unit, call))
    ]
    # A common name such as `count` may also be a method of a list.
    is_sure = bench.question.box_in(unit.name) or failing == sites
    return failing[0] if failing and is_sure else None


def _is_on_its_class(bench: Workbench, unit: Unit, call: ast.Call) -> bool:
    """As in `Card.score(dice)`, where `Card` can only be the class of this plain method."""
    if ast.unparse(call.func) != f"{unit.owner}.{unit.name}" or unit.owner in bench.source.assigned:
        return False
    members = [
        vars(kind).get(unit.name) for _, kind in bench.classes if kind.__name__ == unit.owner
    ]
    codes = [member.__code__ if isinstance(member, FunctionType) else None for member in members]
    nodes = (node for each in bench.source.units for node in each.nodes)
    is_parameter = any(unit.owner == getattr(node, "arg", "") for node in nodes)
    return [code and bench.source.unit_of(code) for code in codes] == [unit] and not is_parameter


def _is_a_librarys(bench: Workbench, call: ast.Call, caller: Unit) -> bool:
    """As `numpy.ones(5)` is."""
    modules = bench.program.modules
    name = ast.unparse(call.func).partition(".")[0]
    value = vars(modules[caller.file]).get(name) if caller.file in modules else None
    is_imported = isinstance(value, (ModuleType, StandIn))
    is_own = any(value is each for each in modules.values())
    return name in vars(builtins) or (is_imported and not is_own)


def _objects_passed(bench: Workbench, unit: Unit, call: ast.Call) -> tuple[int, ...]:
    """How many arguments Python may put first: 1 for a method's object. Empty for a NameError."""
    if not unit.owner or _is_on_its_class(bench, unit, call):
        return (0,)
    if not isinstance(call.func, ast.Attribute):
        return ()
    receiver = last_name(call.func.value)
    values = [call.func.value, *(value for value, _ in bench.source.assigned.get(receiver, []))]
    is_made = any(isinstance(v, ast.Call) and last_name(v.func) == unit.owner for v in values)
    # Any other receiver may be the class itself.
    return (1,) if receiver == "self" or (is_made and receiver != unit.owner) else (0, 1)


def _fits(takes: ast.arguments, call: ast.Call, objects: int) -> bool:
    keywords = {each.arg for each in call.keywords}
    if None in keywords or any(isinstance(each, ast.Starred) for each in call.args):
        return True
    names = [each.arg for each in takes.posonlyargs + takes.args]
    given = len(call.args) + objects
    required = names[given : len(names) - len(takes.defaults)]
    allowed = {*names[given:], *(each.arg for each in takes.kwonlyargs)}
    has_room = given <= len(names) or takes.vararg
    return bool(has_room and keywords >= set(required) and (takes.kwarg or keywords <= allowed))
