"""Sentences for the user: what was found, and why it could not be used."""

from __future__ import annotations

import sys

from yahtzee_oracle.programs.guards import Forbidden
from yahtzee_oracle.programs.limits import Stopped
from yahtzee_oracle.programs.widgets import CONTENT
from yahtzee_oracle.targets.binding.search.arguments import BARE, IT, UNSTARTED, required
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.choice import Choice
from yahtzee_oracle.targets.binding.search.question import Answer
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.turns import PLAY
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_SHOWN = 4
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
_HELPERS = {
    "program.lines(": "`program.lines` runs those lines of the file with the variables shown.",
    PLAY: "`program.play` starts the game with these dice, and types the answers. '' is Enter.",
    CONTENT: f"`{CONTENT}` is the value of a Tk variable, or the text of a widget.",
    UNSTARTED: f"`{UNSTARTED}` makes the object without starting its game.",
    BARE: f"`{BARE}` makes the object without its constructor, which plays, fails or is slow.",
}


def explain(trials: Trials, choice: Choice, answer: Answer) -> None:
    bench = trials.bench
    if names := sorted(bench.program.stand_ins):
        answer.notes.append(f"Stand-ins that do nothing took the place of: {', '.join(names)}.")
    calls = " ".join(line for lines in answer.boxes.values() for line in lines)
    answer.notes += [sentence for helper, sentence in _HELPERS.items() if helper in calls]
    errors = [error for _, error in bench.unreadable] + [e for _, _, e in bench.program.skipped]
    for error in errors:
        if isinstance(error, SyntaxError) and error.filename:
            place = bench.place(error.filename, error.lineno or 1)
            stop = "" if error.msg.endswith(("?", ".")) else "."
            answer.leads.append(f"Python {_VERSION} cannot read {place}: {error.msg}{stop}")
    for file, line, error in bench.program.skipped:
        if isinstance(error, Forbidden):
            answer.notes.append(
                f"The statement at {bench.place(file, line)} was left out: {error}."
            )
        elif isinstance(error, MemoryError):
            answer.notes.append(f"The statement at {bench.place(file, line)} ran out of memory.")
    answer.leads = list(dict.fromkeys(answer.leads))
    if bench.exhausted or trials.is_cut_short:
        answer.leads.append("The search stopped before it had tried every function.")
    promise = trials.callees.promise
    failed = [
        each
        for each in trials.failures
        if (promise(each) > 1 and not each.lines) or bench.question.call
    ]
    # A function may have been tried in several roles.
    failed = list({each.unit: each for each in reversed(failed)}.values())[::-1]
    failed.sort(
        key=lambda each: -len(trials.callees.boxes_named_in(each.unit) if each.unit else ())
    )
    rules = bench.question.rule_set(answer.rules)
    # Where the scorer was found and set aside, what other functions did is beside the point.
    if not answer.boxes and 2 * len(answer.doubts) < len(rules.points):
        answer.leads += [_describe(bench, each, trials.failures[each]) for each in failed[:_SHOWN]]
    for each in failed if answer.boxes else []:
        box = bench.question.box_in(each.name, rules)
        if box and box not in answer.boxes:
            answer.doubts.setdefault(box, _describe(bench, each, trials.failures[each]).rstrip("."))
    rivals = {unit.file for c in choice.rivals if (unit := c.column.call.callee.unit)}
    if len(bench.question.files) > 1 and len(files := bench.versions.main_files(rivals)) > 1:
        answer.versions = sorted({*answer.versions, *map(bench.file_name, files)})
    simple = [
        c.column.call for c in choice.rivals if not c.column.call.steps and c.column.call.has_box
    ]
    guesses = [_inline(call.make, call.text) for call in simple] + [
        _guess(bench, each) for each in failed if each.parameters
    ]
    answer.suggestions = list(dict.fromkeys(filter(None, guesses)))[:2]


def _describe(bench: Workbench, callee: Callee, error: BaseException | None) -> str:
    what = f"`{bench.question.call}`"
    if callee.unit and not bench.question.call:
        takes = ", ".join(each.name for each in callee.parameters or [])
        what = f"`{callee.unit.name}({takes})` at {bench.place(callee.unit.file, callee.unit.line)}"
    if error is None:
        return f"{what} runs, but gives no points that are like any box's."
    if isinstance(error, NotImplementedError):
        return f"{what} is not written yet."
    if isinstance(error, (Stopped, Forbidden)):
        return f"{what} was stopped: {error}."
    return f"{what} raised {type(error).__name__}: {str(error)[:100]}"


def _inline(make: tuple[str, ...], text: str) -> str:
    """The call as one expression, if it is only a method of a new object."""
    if not make:
        return text
    variable, _, value = make[0].partition(" = ")
    return (
        value + text[len(variable) :] if len(make) == 1 and text.startswith(f"{variable}.") else ""
    )


def _guess(bench: Workbench, callee: Callee) -> str:
    """The call, with `...` for each argument that only the user can give."""
    suggests = bench.question.suggests
    names = [each.name for each in callee.parameters or [] if each.default is each.empty]
    given: list[str] = []
    for name in names:
        roles = (role for role in ("dice", "box") if suggests(name, role) and role not in given)
        given.append(next(roles, "..."))
    made = (
        f"{callee.owner}({', '.join('...' for _ in required(callee.kind))})" if callee.kind else ""
    )
    call = f"{callee.text.replace(IT, made)}({', '.join(given)})"
    # Without a gap, it is a call that the search has tried already.
    is_new = "..." in call and "dice" in given
    return call if is_new and not (callee.tokens or bench.question.box_in(callee.name)) else ""
