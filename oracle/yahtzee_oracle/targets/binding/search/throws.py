"""Everything in a program that may throw its dice: functions, and lines within other code."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product, takewhile

from yahtzee_oracle.programs import excerpts
from yahtzee_oracle.targets.binding.search import call_sites
from yahtzee_oracle.targets.binding.search.arguments import IT, mentions
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.draws import draws_in, draws_through
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_MOST_BLOCKS = 40
_MOST_WAYS = 40


@dataclass(frozen=True)
class Throw:
    """One way to run code that may throw."""

    unit: Unit
    line: int
    draws: frozenset[str]
    """The calls that give it its random numbers, as they are written."""
    make: tuple[str, ...]
    """The statements that make its object."""
    call: str = ""
    arguments: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    """The places of the arguments that we guess to be the number of dice."""
    is_excerpt: bool = False

    @property
    def text(self) -> str:
        return f"{self.call}({', '.join(self.arguments)})"

    def with_one_more(self, at: int) -> Throw:
        more = f"{self.arguments[at]} + 1"
        return replace(self, arguments=(*self.arguments[:at], more, *self.arguments[at + 1 :]))


def functions(trials: Trials) -> Iterator[Iterator[Throw]]:
    """For each function that is named as a roller, the ways to call it."""
    bench = trials.bench
    for callee in (*trials.callees.functions(), *trials.callees.methods()):
        is_roller = callee.parameters is not None and bench.question.suggests(callee.name, "roll")
        is_advice = bench.question.suggests(callee.owner, "advice")
        if callee.unit and is_roller and not is_advice and _may_throw(bench, callee.unit):
            yield _calls(trials, callee, callee.unit)


def lines(trials: Trials) -> Iterator[Iterator[Throw]]:
    """For each run of lines that draws, or calls a function that does, the ways to run it."""
    bench = trials.bench
    units = [unit for unit in bench.source.units if _may_throw(bench, unit)]
    drawers = [unit for unit in units if unit.draws and unit.is_function]
    draws_of = partial(draws_through, units=drawers)
    found = (
        (unit, block)
        for unit in sorted(units, key=lambda each: not each.draws)
        for block in _drawing_blocks([unit.node], draws_of, bench.question.count)  # type: ignore[list-item]
    )
    for unit, block in islice(found, _MOST_BLOCKS):
        draws = frozenset().union(*map(draws_of, block))
        yield islice(_runs(trials, unit, block, draws), _MOST_WAYS)


def _may_throw(bench: Workbench, unit: Unit) -> bool:
    """Code that the game never runs counts only if the game draws nothing, as in a library."""
    source = bench.source
    is_used = unit in source.live or not any(each.draws for each in source.live)
    is_advice = bench.question.suggests(f"{unit.owner} {unit.name}", "advice")
    return is_used and not is_advice and any(each.draws for each in source.reach(unit))


def _objects(trials: Trials, text: str, kind: type) -> Iterator[tuple[tuple[str, ...], str]]:
    """The statements that make a new object, and its variable, unless that takes a guess."""
    name = trials.bench.variable("_".join(words_of(kind.__name__)) or "it")
    for each in trials.values.instances(text, kind)[:1]:
        if not each.guessed:
            yield each.replaced(IT, name).make, name


def _passed(bench: Workbench, function: str, position: int, parameter: str) -> list[str]:
    passed = call_sites.passed(bench, function, position, parameter)
    return [text for text in passed if not mentions(text, "dice")][:2]


def _calls(trials: Trials, callee: Callee, unit: Unit) -> Iterator[Throw]:
    bench = trials.bench
    needs = [each for each in callee.parameters or [] if each.default is inspect.Parameter.empty]
    drawer = next(each for each in bench.source.reach(unit) if each.draws)
    draws = frozenset(map(ast.unparse, draws_in(drawer.node)))
    for make, name in _objects(trials, callee.owner, callee.kind) if callee.kind else [((), "")]:
        throw = Throw(unit, unit.line, draws, make, callee.text.replace(IT, name))
        if not needs:
            yield throw
        elif len(needs) == 1:
            for text in _passed(bench, callee.name, 0, needs[0].name):
                yield replace(throw, arguments=(text,))
            yield replace(throw, arguments=(str(bench.question.count),), counts=(0,))
            yield replace(throw, arguments=("[]",))


def _drawing_blocks(
    statements: list[ast.stmt], draws: Callable[[ast.AST], object], count: int
) -> Iterator[list[ast.stmt]]:
    """Each statement that draws, a row of one for each die, and each loop around them."""
    for at, statement in enumerate(statements):
        if not draws(statement):
            continue
        blocks = list(excerpts.blocks_of(statement))
        for block in blocks:
            yield from _drawing_blocks(block, draws, count)
        if not blocks or isinstance(statement, (ast.For, ast.While)):
            yield [statement, *takewhile(partial(_converts, statement), statements[at + 1 :])]
        row = [s for s in statements[at : at + count] if isinstance(s, ast.Assign) and draws(s)]
        if len(row) == count:
            yield [*row]


def _converts(throw: ast.stmt, later: ast.stmt) -> bool:
    """As `dice = [die + 1 for die in dice]` does."""
    if not isinstance(later, ast.Assign) or not isinstance(later.value, ast.ListComp):
        return False
    is_in_place = ast.unparse(later.targets[0]) == ast.unparse(later.value.generators[0].iter)
    return (
        is_in_place
        and excerpts.names_in(later.targets) <= excerpts.changed_by([throw])
        and not draws_in(later)
    )


def _runs(
    trials: Trials, unit: Unit, block: list[ast.stmt], draws: frozenset[str]
) -> Iterator[Throw]:
    bench, count = trials.bench, trials.bench.question.count
    first, last = block[0].lineno, block[-1].end_lineno or 0
    around = excerpts.surroundings(bench.program.trees[unit.file], first, last).for_a_throw()
    used = excerpts.names_in(around.before + block)
    file = unit.file.relative_to(bench.program.folder).as_posix()
    call = f"program.lines({file!r}, {first}, {last}, throws=True)"
    # Old dice, and flags that keep or throw every die. Lists of one value cannot bias a draw.
    guesses = [f"[0] * {count}", f"[True] * {count}", f"[False] * {count}", "[]", str(count)]
    own = {
        name: texts
        for function in around.functions
        for name, texts in _own_values(bench, function).items()
        if name in used
    }
    values = {name: list(dict.fromkeys(texts + guesses)) for name, texts in own.items()}
    makes: list[tuple[str, ...]] = [()]
    if "self" in values:
        kinds = [each for each in bench.classes if each[1].__name__ == unit.owner]
        objects = [each for kind in kinds[:1] for each in _objects(trials, *kind)]
        makes, values["self"] = [make for make, _ in objects], [name for _, name in objects]
    # An outer `product` would list every combination first, and there may be millions.
    for make, chosen in ((make, each) for make in makes for each in product(*values.values())):
        arguments = tuple(f"{name}={text}" for name, text in zip(values, chosen))
        guessed = (text if text not in own[name] else "" for name, text in zip(values, chosen))
        counts = tuple(at for at, text in enumerate(guessed) if text == str(count))
        yield Throw(unit, first, draws, make, call, arguments, counts, is_excerpt=True)


def _own_values(
    bench: Workbench, function: ast.FunctionDef | ast.AsyncFunctionDef
) -> dict[str, list[str]]:
    """For each parameter, what the program passes to it, and its default."""
    names = [each.arg for each in function.args.args]
    defaults = dict(zip(reversed(names), reversed(function.args.defaults)))
    found: dict[str, list[str]] = {"self": []} if "self" in names else {}
    for position, name in enumerate(each for each in names if each != "self"):
        default = defaults.get(name)
        found[name] = _passed(bench, function.name, position, name)
        found[name] += [ast.unparse(default)] if isinstance(default, ast.Constant) else []
    return found
