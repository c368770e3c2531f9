"""`--call`: the user says how to call the program, and only the tokens are left to find."""

from __future__ import annotations

import ast
import builtins

from yahtzee_oracle.targets.binding.search.arguments import Option, mentions
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.columns import Call, Column, columns_of
from yahtzee_oracle.targets.binding.search.question import Answer
from yahtzee_oracle.targets.binding.search.source import last_name
from yahtzee_oracle.targets.binding.search.trials import Trials


def columns_of_call(trials: Trials, answer: Answer) -> list[Column]:
    bench = trials.bench
    tree = ast.parse(bench.question.call or "", mode="eval")
    nodes = list(ast.walk(tree))
    bound = {"dice", "box"} | {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    unknown: list[str] = []

    class Qualify(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            homes = [alias for alias, module in bench.modules.items() if name.id in vars(module)]
            is_prefix = name.id in bench.modules and any(
                isinstance(node, ast.Attribute)
                and node.value is name
                and hasattr(bench.modules[name.id], node.attr)
                for node in nodes
            )
            if name.id in bound or is_prefix:
                return name
            if homes:
                return ast.Attribute(ast.Name(homes[0], ast.Load()), name.id, ast.Load())
            if bench.scope.get(name.id) is None and not hasattr(builtins, name.id):
                unknown.append(name.id)
            return name

    text = ast.unparse(Qualify().visit(tree))
    if unknown:
        known = sorted({unit.name for unit in bench.source.units if unit.name and not unit.owner})
        answer.leads.append(f"The program has no `{unknown[0]}`. It has: {', '.join(known[:25])}.")
        return []
    units = [unit for node in nodes for unit in bench.source.named.get(last_name(node), [])]
    function = last_name(getattr(tree.body, "func", tree))
    callee = Callee(
        text,
        function if bench.question.box_in(function) and not mentions(text, "box") else "",
        next((u for u in units if u.is_function and u.name[:2] != "__"), None),
        [],
        units=units,
    )
    reach = callee.reach(bench)
    has_box = mentions(text, "box")
    call = Call(
        callee, (Option("", has_box=has_box),), (), (), text, trials.caller.globals_of(reach)
    )
    tokens = trials.callees.tokens.for_code(reach) if has_box else []
    errors = [call.attempt(bench, bench.question.rolls[0], each.value) for each in tokens]
    errors = errors or [call.attempt(bench, bench.question.rolls[0], None)]
    trials.failures[callee] = errors[0] if all(errors) else None
    return columns_of(bench, call, list(tokens) or [None])
