"""Any rule set as a game that the terminal can play, run by the oracle."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import compress, product

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import display, entry_on_table, moves_of, points_of
from yahtzee_oracle.game.steps import TICK, UP, Choose, Dice, Down, Press, Roll, Step
from yahtzee_oracle.language.compatibility import SHIPPED, shipped_as
from yahtzee_oracle.language.source import Source
from yahtzee_oracle.language.tree import Call, Constant, Expr, Level, Operation, Rule, Spec
from yahtzee_oracle.reporting.layout import wrapped
from yahtzee_oracle.reporting.printable import one_line
from yahtzee_ref.device import Display
from yahtzee_ref.terminal.buttons import Buttons
from yahtzee_ref.terminal.interface import Bonus, Device, GameView, Rules
from yahtzee_ref.terminal.words import title

# A turn with more throws than this is shown as having no last one.
_MOST_THROWS = 99
_TEXT_WIDTH = 68


def playable(spec: Spec) -> Rules:
    if Level.GAME not in spec.levels:
        raise InputError(
            f"`{spec.name}` cannot be played: it has a card, but does not say how the dice are"
            " thrown. Add `turn` to its `extends` line."
        )
    machine = Machine(spec)

    def new_device() -> Device:
        if Level.DEVICE in spec.levels:
            return _OracleGame(machine)
        return Buttons(partial(_OracleGame, machine), spec.dice.count)

    own = [source for source in spec.sources if not _is_shipped(source)]
    path = spec.sources[-1].path
    # What is not in `spec/` itself is named by its path.
    named = path is None or path.resolve().parent == SHIPPED
    over = spec.rules["over"].place.source
    return Rules(
        one_line(spec.name),
        dice_count=spec.dice.count,
        face_count=len(spec.dice.faces),
        rows=tuple(row for row in spec.rows.values() if row),
        turns=len(spec.boxes) if _is_shipped(over) else None,
        upper_goal=next(filter(None, map(_upper_goal, spec.bonus_parts.values())), None),
        text=_in_short(spec),
        new_device=new_device,
        file=None if named or path is None else str(path.resolve()),
        fingerprint=_fingerprint(own) if own else "",
    )


class _OracleGame:
    """The terminal's `Game`, and for a rule set with a device of its own its `Device`."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._position = machine, machine.start
        self._in_game = [state.level <= Level.GAME for state in machine.spec.states]
        self._latest: tuple[object, GameView] | None = None

    @property
    def view(self) -> GameView:
        game = tuple(compress(self._position, self._in_game))
        if self._latest is None or self._latest[0] != game:
            self._latest = game, _view(self._machine, self._position)
        return self._latest[1]

    @property
    def display(self) -> Display:
        shown = display(self._machine, self._position)
        return Display(**{field.name: getattr(shown, field.name) for field in fields(Display)})

    def roll(self, held: Sequence[bool], faces: Dice) -> str | None:
        return self._make(Roll(tuple(held), faces))

    def choose(self, box: str) -> str | None:
        return self._make(Choose(box))

    def press(self, button: str) -> str | None:
        return self._make(Press(button))

    def push_roll(self, faces: Dice) -> str | None:
        return self._make(Down("roll", faces))

    def release_roll(self) -> None:
        self._make(UP)

    def tick(self) -> None:
        self._make(TICK)

    def _make(self, step: Step) -> str | None:
        [move] = moves_of(self._machine, self._position, step)
        if guard := self._machine.refusal(self._position, move):
            return _sentence(guard.rule)
        self._position = self._machine.after(self._position, move)
        return None


def _view(machine: Machine, position: Position) -> GameView:
    spec = machine.spec
    seen = machine.observer(*spec.observed)(position)
    scores = dict(compress(zip(spec.boxes, seen["score"], strict=True), seen["filled"]))
    offers, closed = {}, {}
    for number, box in enumerate(spec.boxes if seen["throws"] else ()):
        if not (guard := machine.refusal(position, Move("choose", (number,)))):
            offers[box] = points_of(machine, position, entry_on_table(machine, position, box))
        elif box not in scores:
            closed[box] = _sentence(guard.rule)
    # The terminal shows the first bonus beside the Sub-Total.
    parts = sorted(spec.bonus_parts.items(), key=lambda part: _upper_goal(part[1]) is None)
    return GameView(
        dice=seen["dice"] if seen["throws"] else None,
        throws=seen["throws"],
        last_throw=_last_throw(machine, position),
        offers=offers,
        closed=closed,
        remark=next(iter(closed.values()), ""),
        scores=scores,
        upper_subtotal=seen["upper_subtotal"],
        bonuses=tuple(Bonus(title(name), machine.function(part)(position)) for name, part in parts),
        total=seen["total"],
        over=seen["over"],
    )


def _last_throw(machine: Machine, position: Position) -> int | None:
    """How far this turn can go, if the dice keep falling as they lie."""
    dice = machine.observe(position, "dice")
    rolls = [Move("roll", (hold, dice)) for hold in product((False, True), repeat=len(dice))]
    for _ in range(_MOST_THROWS):
        roll = next((roll for roll in rolls if not machine.refusal(position, roll)), None)
        if roll is None:
            return int(machine.observe(position, "throws"))
        position = machine.after(position, roll)
    return None


def _upper_goal(bonus: Expr) -> int | None:
    """The 63 of a bonus that asks whether `upper_subtotal >= 63`."""
    for node in _used_by([bonus]):
        match node:
            case Operation(operator=">=", operands=(Call(definition=left), Constant(value=goal))):
                if left.rule.name == "upper_subtotal" and isinstance(goal, int):
                    return goal
    return None


def _in_short(spec: Spec) -> str:
    """The rule set's own sentences: the turn, the boxes, and what it adds to the common parts."""
    actions = [spec.actions[name] for name in ("enter", "roll", "choose")]
    roots = [spec.observed["total"], spec.observed["over"]]
    roots += [expr for action in actions for expr in action.expressions]
    calls = (node.definition for node in _used_by(roots) if isinstance(node, Call))
    rules = [definition.rule for definition in calls if definition.body.level > Level.SCORE]
    rules += [spec.rules["points"]]
    rules += [guard.rule for action in actions for guard in action.guards]
    special = (
        rule
        for rule in rules
        if rule.name == "throw_left" or not rule.place.source.name.startswith("spec/parts/")
    )
    boxes = (f"{title(box)}: {one_line(spec.rules[box].sentence)}" for box in spec.boxes)
    blocks = [[one_line(spec.description)], boxes, dict.fromkeys(map(_sentence, special))]
    texts = ("\n".join(wrapped(line, _TEXT_WIDTH, "  ") for line in block) for block in blocks)
    return "\n\n".join(filter(None, texts))


def _used_by(roots: Iterable[Expr]) -> Iterator[Expr]:
    """These expressions and all that they use, each once."""
    waiting, seen = list(roots)[::-1], set()
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += node.uses[::-1]
            yield node


def _sentence(rule: Rule) -> str:
    return one_line(rule.sentence) or f"The rule `{rule.name}` applies."


def _is_shipped(source: Source) -> bool:
    return shipped_as(source.path) is not None


def _fingerprint(sources: Iterable[Source]) -> str:
    """Blind to comments and spacing. Shipped files are left out, so that an upgrade keeps saves."""
    words = [re.findall(r"\w+|\S", re.sub("#.*", "", source.text)) for source in sources]
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:12]
