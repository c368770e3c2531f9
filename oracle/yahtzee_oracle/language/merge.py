"""Lays each file over those that it extends: overrides, extensions and withdrawals."""

import re
from dataclasses import dataclass, field

from yahtzee_oracle.errors import did_you_mean
from yahtzee_oracle.language.files import BASICS
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import Level, Rule

LEVEL_NAMES = {str(level): level for level in Level if level > Level.SCORE}
BUILT_IN = {
    *("bool", "Box", "Dice", "Roll", "value", "showing"),
    *("sum", "count", "all", "any", "min", "max", "first"),
    *LEVEL_NAMES,
}
CHOOSING_DICE = "To choose the dice, write, say, `override type Die = 1..3` for three of them."


@dataclass
class Declaration:
    rule: Rule
    syntax: Syntax
    level: Level  # that of the last `level` line above it
    extensions: list[Syntax] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.syntax.kind


@dataclass
class Merged:
    """The declarations in force, guards among them, in the order of their first appearance."""

    declarations: dict[str, Declaration] = field(default_factory=dict)
    levels: dict[Level, Rule | None] = field(default_factory=lambda: {Level.CARD: None})
    examples: list[Syntax] = field(default_factory=list)
    withdrawn: dict[str, Place] = field(default_factory=dict)
    last_guards: list[Syntax] = field(default_factory=list)  # of `enter`, whatever overrides it

    def of_kind(self, *kinds: str) -> list[Declaration]:
        return [found for found in self.declarations.values() if found.kind in kinds]

    def add_file(self, file: Syntax) -> None:
        level = Level.CARD
        for item in file.parts:
            match item.kind:
                case "level":
                    level = level_named(item.parts[0])
                    name = f"{level}_follows_{Level(level - 1)}"
                    self.levels.setdefault(level, rule_at(name, item.place))
                case "withdraw":
                    for name in item.parts:
                        self._withdraw(name)
                case "declaration":
                    override, syntax = item.parts
                    self._declare(syntax, item.place, level, override is not None)
                case "extension" if file.place.source.path == BASICS:
                    self._declare_guards(item, level)
                    self.last_guards += _guards(item)
                case "extension":
                    self._extend(item)
                case "example":
                    self.examples.append(item)

    def _declare(self, syntax: Syntax, place: Place, level: Level, overrides: bool) -> None:
        at = syntax if syntax.kind == "summary" else syntax.parts[syntax.kind == "require"]
        name = "summary" if syntax.kind == "summary" else at.text
        old = self.declarations.get(name)
        if name in BUILT_IN:
            fix = CHOOSING_DICE if name in ("Dice", "Roll") else "Choose another name."
            raise at.error(f"`{name}` is built in", fix)
        if old and old.rule.place.source is place.source:
            raise at.error(
                f"`{name}` is declared twice: here and on line {old.rule.place.line}",
                "Rename or remove one of them.",
            )
        if old and not overrides:
            keyword = syntax.kind if name == "summary" else f"{syntax.kind} {name}"
            raise at.error(
                f"`{name}` is already declared, at {old.rule.place}",
                f"To replace it, write `override {keyword}`. Otherwise choose another name.",
            )
        if overrides and not old:
            raise at.error(
                f"there is no inherited `{name}` to override",
                did_you_mean(name, self.declarations)
                or "Leave out `override`, or add an `extends` line for the rule set that has it.",
            )
        if old:
            self._keep_basics(old, at, syntax.kind)
            self._forget_guards(old)
        if old and old.kind == syntax.kind:
            level = max(level, old.level)
        self.declarations[name] = Declaration(rule_at(name, place), syntax, level)
        if syntax.kind == "action":
            self._declare_guards(syntax, level)

    def _extend(self, extension: Syntax) -> None:
        name, parameters, _ = extension.parts
        action = self.declarations.get(name.text)
        if action is None or action.kind != "action":
            actions = [found.rule.name for found in self.of_kind("action")]
            raise name.error(
                f"there is no action `{name.text}` to extend",
                did_you_mean(name.text, actions) or f"The actions are: {', '.join(actions)}.",
            )
        original = action.syntax.parts[1]
        # `enter` may also have a throw, which depends on `points` and so is checked later.
        compared = 2 if name.text == "enter" else None
        if _spelling(parameters)[:compared] != _spelling(original)[:compared]:
            raise name.error(
                f"these are not the parameters of `{name.text}`",
                f"Write `extend action {name.text}{original.text}`.",
            )
        action.extensions.append(extension)
        self._declare_guards(extension, action.level)

    def _declare_guards(self, action: Syntax, level: Level) -> None:
        for guard in _guards(action):
            self._declare(guard, guard.place, level, "override" in guard.parts[0].text)

    def _keep_basics(self, old: Declaration, at: Syntax, new_kind: str | None) -> None:
        if old.syntax in self.last_guards:
            raise at.error(
                "every game stops once it is over", "To end it at another time, override `over`."
            )
        if at.text in ("Die", "Face") and new_kind != "type":
            raise at.error(f"every rule set has the type `{at.text}`", CHOOSING_DICE)

    def _forget_guards(self, old: Declaration) -> None:
        if old.kind == "action":
            gone = {guard for part in (old.syntax, *old.extensions) for guard in _guards(part)}
            for guard in self.of_kind("require"):
                if guard.syntax in gone:
                    del self.declarations[guard.rule.name]

    def _withdraw(self, name: Syntax) -> None:
        if name.text not in self.declarations:
            raise name.error(
                f"there is no `{name.text}` to withdraw",
                did_you_mean(name.text, self.declarations) or "Remove it from this line.",
            )
        self._keep_basics(self.declarations[name.text], name, None)
        self._forget_guards(self.declarations.pop(name.text))
        self.withdrawn[name.text] = name.place


def _spelling(parameters: Syntax) -> list[str]:
    return [parameter.text.replace(" ", "") for parameter in parameters.parts]


def _guards(action: Syntax) -> list[Syntax]:
    return [statement for statement in action.parts[2].parts if statement.kind == "require"]


def level_named(name: Syntax) -> Level:
    if name.text not in LEVEL_NAMES:
        raise name.error(
            f"there is no level `{name.text}`", f"The levels are: {', '.join(LEVEL_NAMES)}."
        )
    return LEVEL_NAMES[name.text]


def rule_at(name: str, place: Place) -> Rule:
    """A declaration with its `##` lines. Without any, its own text serves as its sentence."""
    sentence, *readings = re.split(r"(?:^| )Reading: ", comment_above(place))
    return Rule(name, sentence or place.text, tuple(readings), place)


def comment_above(place: Place) -> str:
    text, end = place.source.text, place.start - place.column
    lines: list[str] = []
    while end > 0:
        start = text.rfind("\n", 0, end)
        line = text[start + 1 : end].strip()
        if not line.startswith("##"):
            break
        lines.append(line.lstrip("#"))
        end = start
    return " ".join(word for line in reversed(lines) for word in line.split())
