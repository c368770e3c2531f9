"""From a path to a target that can be checked, or to the next step for the user."""

import ast
import os
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from pathlib import Path

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.files import shipped_names, shipped_path
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.reporting.layout import listed, wrapped
from yahtzee_oracle.reporting.printable import printable
from yahtzee_oracle.targets.binding.adapter import GAP, NAME, adapter_text, shortcuts_text
from yahtzee_oracle.targets.binding.asking import ask
from yahtzee_oracle.targets.binding.copying import Copy, copy_program
from yahtzee_oracle.targets.binding.examples import identifiers, question_about
from yahtzee_oracle.targets.binding.importers import find_importers
from yahtzee_oracle.targets.binding.search.question import Answer
from yahtzee_oracle.targets.launch import Launch, find_python, python_target

GAMES: Mapping[str, Mapping[str, str]] = identifiers()["games"]
"""The rule sets that are told apart when none is given."""


@dataclass(frozen=True)
class Binding:
    rules: Spec = field(repr=False)
    why: str
    """A sentence on the choice of rule set. It is empty if the user chose."""
    launch: Launch
    calls: Mapping[str, str]
    """For each box that is bound, its call as Python text."""
    unbound_boxes: tuple[str, ...]
    legal_only: bool
    """Whether the card leaves it to its menus to refuse a move, so that none may be blamed."""
    not_checked: tuple[str, ...]
    notes: tuple[str, ...]
    """Sentences on how the program is called, to be shown under the calls."""
    copy: Path


@dataclass(frozen=True)
class Draft:
    text: str
    rules: str
    gaps: tuple[str, ...]
    """The boxes that the user has yet to fill in."""


@dataclass(frozen=True)
class _Found:
    copy: Copy
    answer: Answer
    rules: Spec
    why: str
    importer: Path | None


@contextmanager
def bind(
    path: Path,
    rules: Spec | None = None,
    call: str | None = None,
    python: str | None = None,
    deadline: float = inf,
) -> Iterator[Binding]:
    """Raises `InputError`, with the next step, unless some box can be bound with confidence.

    Raises `OutOfTime` at the `deadline`, by the monotonic clock.
    """
    with _search(path, rules, call, python, deadline) as found:
        answer, copy = found.answer, found.copy
        if not answer.boxes or answer.rivals:
            raise InputError(printable(_unsure(path, found, call)))
        if not rules and (others := _played_with(answer.dice_count)):
            commands = [
                f"  yahtzee-spec check {_quoted(path)} --rules {name}"
                for name in (*others, found.rules.name)
            ]
            doubt = f"`{path}` seems to throw {answer.dice_count} dice. Say which game it plays:"
            raise InputError(printable("\n".join([doubt, *commands])))
        # The search has had its way with the first copy.
        copy = copy_program(path, copy.folder.parent.with_name("checked"))
        adapter = copy.folder.parent.with_name("adapter.py")
        folder = repr(str(copy.folder))
        setup = ["from yahtzee_oracle.programs.guards import confine", f"confine({folder})"]
        text = adapter_text(
            answer, found.rules, "A binding.", [*setup, f"program = Program({folder})"]
        )
        adapter.write_text(text + shortcuts_text(answer, found.rules), "utf-8")
        launch = python_target(f"{adapter}:{NAME}", python, copy.folder, copy.origin)
        unbound = tuple(box for box in found.rules.boxes if box not in answer.boxes)
        yield Binding(
            found.rules,
            found.why,
            replace(launch, label=str(path)),
            {box: "; ".join(lines) for box, lines in answer.boxes.items()},
            unbound,
            bool(answer.card and not answer.card.refuses),
            tuple(_not_checked(path, found, unbound)),
            tuple(_notes(answer)),
            copy.folder,
        )


def draft(
    path: Path, output: Path | None, rules: Spec | None, call: str | None, python: str | None
) -> Draft:
    """An adapter with all that was found, to be kept at `output`, or else in this folder."""
    with _search(path, rules, call, python) as found:
        answer, origin = found.answer, found.copy.origin
    if not answer.modules:
        raise InputError(printable(" ".join(answer.leads) or f"`{path}` could not be loaded."))
    try:
        relative = Path(os.path.relpath(origin, output.parent if output else ".")).as_posix()
    except ValueError:  # It is on another drive.
        relative = origin.as_posix()
    folder = "Path(__file__).parent" + f" / {relative!r}" * (relative != ".")
    gaps = tuple(box for box in found.rules.boxes if box not in answer.boxes)
    heading = f"Lets yahtzee-spec check a program against the rule set `{found.rules.name}`."
    remarks = (
        [f"Fill in each {GAP}."] * bool(gaps) + answer.notes + answer.untested_dice + answer.leads
    )
    heading += "".join(f"\n\n{printable(remark)}" for remark in remarks) + "\n" * bool(remarks)
    heading = heading.replace("\\", "\\\\").replace('"', "'")
    text = adapter_text(answer, found.rules, heading, [f"program = Program({folder})"])
    return Draft(text, found.rules.name, gaps)


@contextmanager
def _search(
    path: Path, rules: Spec | None, call: str | None, python: str | None, deadline: float = inf
) -> Iterator[_Found]:
    if call is not None:
        _require_expression(call)
    interpreter = find_python(python)
    with tempfile.TemporaryDirectory(prefix="yahtzee-spec-", ignore_cleanup_errors=True) as place:
        copy = copy_program(path, Path(place).resolve() / "searched")
        specs = [rules] if rules else [_shipped(name) for name in GAMES]
        importers = find_importers(path)
        program = {
            "folder": str(copy.folder),
            "files": copy.sources,
            "sorting_neighbours": [os.path.relpath(f, copy.origin) for f in importers.sorting],
            "call": call and call.strip(),
        }
        answer = ask(question_about(specs) | program, interpreter, str(path), deadline)
        # The copy may be of a package around the folder that the user named.
        versions = (os.path.relpath(copy.origin / file, path) for file in answer.versions)
        answer.versions = [os.path.normpath(path / file) for file in versions]
        spec, why = (rules, "") if rules else _chosen_rules(answer)
        _drop_doubtful_card(answer, spec)
        yield _Found(copy, answer, spec, why, importers.outermost)


@cache
def _shipped(name: str) -> Spec:
    return load_spec(shipped_path(name))


def _played_with(dice_count: int) -> list[str]:
    return [
        name for name in shipped_names() if dice_count and _shipped(name).dice.count == dice_count
    ]


def _require_expression(call: str) -> None:
    try:
        names = {getattr(node, "id", "") for node in ast.walk(ast.parse(call.strip(), mode="eval"))}
    except (SyntaxError, ValueError) as error:
        raise InputError(
            f"`--call` needs one Python expression, such as 'score(dice, box)'. "
            f"In `{printable(call)}`: {getattr(error, 'msg', error)}."
        ) from None
    if "dice" not in names:
        raise InputError(
            f"`--call` must use `dice`, as in 'score(dice, box)': `{printable(call)}`."
        )


def _chosen_rules(answer: Answer) -> tuple[Spec, str]:
    name, card = answer.rules, answer.card
    game = GAMES[name]
    why = f"Its boxes and points are most like those of {game['title']}"
    if answer.alike:
        titles = listed([GAMES[each]["title"] for each in (name, *answer.alike)])
        why = f"The boxes that were bound earn the same in {titles}"
    lacks_bonus = "without_last_bonus" in game and card and not card.pays[-1]
    if card and lacks_bonus and card.last_bonus_code:
        answer.card = None
        answer.no_card = (
            f"the code at {card.last_bonus_code} seems meant to pay a {game['title']} bonus, but "
            f"none was paid when we scored a second {game['title']}. Either the game asks for it "
            "in another way, or that code has a fault"
        )
    elif card and lacks_bonus:
        name = game["without_last_bonus"]
        why += f", and its card pays no {game['title']} bonus"
        card.pays, card.elsewhere, card.joker_elsewhere = card.pays[:-1], card.elsewhere[:-1], ""
    return _shipped(name), f"{why}, so it is checked against `{name}`. `--rules` names another."


def _drop_doubtful_card(answer: Answer, spec: Spec) -> None:
    """A bonus that our calls do not pay is a fault only if no other code could be paying it."""
    if not (card := answer.card):
        return
    places = [place for pays, place in zip(card.pays, card.elsewhere, strict=True) if not pays]
    if place := next(filter(None, places), card.joker_elsewhere):
        answer.card = None
        answer.no_card = (
            f"the code at {place} may pay a bonus, and could not be called with the card"
        )
    elif spec.scoring_throws:
        answer.card, answer.no_card = None, "these rules score by the throw, which needs an adapter"


def _not_checked(path: Path, found: _Found, unbound: tuple[str, ...]) -> Iterator[str]:
    answer = found.answer
    yield from _doubts(answer)
    if answer.versions:
        commands = (f"`{each}`" for each in _version_checks(answer))
        yield f"To check just one version of the game, run {' or '.join(commands)}."
    if unbound:
        command = f"yahtzee-spec adapt {_quoted(path)} --output adapter.py"
        # An adapter would leave out a faulty menu as well, and so pass the box.
        first = "Look at that code first, and check again if you mend it. " * bool(answer.doubts)
        yield f"{first}To add the boxes that are left, run `{command}`."
    if found.importer and (unbound or not answer.roller):
        reason, command = _folder_check(found.importer)
        yield f"{reason} To search both, run `{command}`."
    yield from answer.untested_dice
    if answer.no_card:
        yield f"The card: {answer.no_card}."
    elif answer.card and not answer.card.refuses:
        yield "No illegal entry is tried, since these calls leave it to other code to refuse one."


def _folder_check(importer: Path) -> tuple[str, str]:
    """Why the named code may not be the whole game, and the command that checks all of it."""
    return f"{importer} imports this code.", f"yahtzee-spec check {_quoted(importer.parent)}"


def _version_checks(answer: Answer) -> list[str]:
    return [f"yahtzee-spec check {_quoted(Path(file))}" for file in answer.versions]


def _doubts(answer: Answer) -> Iterator[str]:
    for doubt in dict.fromkeys(answer.doubts.values()):
        boxes = [box for box, each in answer.doubts.items() if each == doubt]
        yield f"The box{'es' * (len(boxes) > 1)} {', '.join(boxes)}: {doubt}."


def _notes(answer: Answer) -> Iterator[str]:
    if card := answer.card:
        entry = "; ".join([*card.new, *next(iter(card.enter.values()))])
        total = "; ".join(card.total)
        yield f"One player's card is filled as in `{entry}`, and its total is `{total}`."
    yield from answer.notes
    yield from answer.leads


def _unsure(path: Path, found: _Found, given_call: str | None) -> str:
    answer, check = found.answer, f"yahtzee-spec check {_quoted(path)}"
    if answer.boxes:
        names = [answer.rules, *answer.rivals]
        lines = [
            f"`{path}` scores {', '.join(answer.boxes)}, but which game it plays is not clear: "
            f"{' or '.join(GAMES[name]['title'] for name in names)}. Say which:"
        ]
        return "\n".join(lines + [f"  {check} --rules {name}" for name in names])
    reasons = [*_doubts(answer), *answer.leads] or [
        "Nothing in it could be run as scoring code, neither a function nor a part of a turn."
    ]
    lines = [f"Could not tell how `{path}` scores the dice, so nothing was checked."]
    lines += [wrapped(f"  {sentence}", hanging="    ") for sentence in reasons]
    if not answer.modules:
        lines += ["Put that right, and check it again."]
        return "\n".join(
            [*lines, "If it is written for a newer Python, name that with `--python PATH`."]
        )
    if given_call:
        lines += ["See that the arguments are in the right order, or have the call found for you:"]
        return "\n".join([*lines, f"  {check}"])
    if answer.doubts:
        lines += ["If that shows a slip in your code, mend it and check again. If not, read on."]
    if found.importer:
        reason, command = _folder_check(found.importer)
        lines += [f"{reason} Try searching both:", f"  {command}"]
    if answer.versions:
        lines += ["If the folder has several versions of the game, check just one:"]
        lines += [f"  {each}" for each in _version_checks(answer)]
    calls = answer.suggestions or ["score(dice, box)"]
    lines += [
        "What is missing is a call that gives the points of `dice` in a `box`.",
        "If the program has one, name it"
        + ", filling in the dots" * ("..." in calls[0])
        + (":" if answer.suggestions else ", as in:"),
        *(f"  {check} --call {_quoted(call)}" for call in calls),
        "Or have an adapter drafted, and fill in its gaps:",
        f"  yahtzee-spec adapt {_quoted(path)} --output adapter.py",
    ]
    return "\n".join(lines)


def _quoted(word: object) -> str:
    """Double quotes work in every shell, Windows' too."""
    text = str(word)
    if isinstance(word, Path) and text.startswith("-"):  # It would be read as an option.
        text = f"./{text}"
    if text == shlex.quote(text):
        return text
    return shlex.quote(text) if set(text) & set('"$`!') else f'"{text}"'
