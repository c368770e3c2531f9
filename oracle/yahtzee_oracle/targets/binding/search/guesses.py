"""What a player might type at a console game's question, from its code and what it prints."""

from __future__ import annotations

import ast
import re
from functools import cached_property

from yahtzee_oracle.programs.playing import Prompt, Site, Typed
from yahtzee_oracle.targets.binding.search.choice import is_most
from yahtzee_oracle.targets.binding.search.question import Question
from yahtzee_oracle.targets.binding.search.source import Source

NAME = r"((?:\d )?[^\W\d_][^\W\d]*(?:[ -](?!\w\))[^\W\d]+| \d(?= \w))*)"
"""A run of words that may be a box's name, such as `3 of a kind`."""
_USUAL = ("1", "n", "y", "", "0", "2", "no", "yes")
_OFFERED = re.compile(r"""(?<=['"(\[</])[\w ]{1,12}(?=['")\]>/])""")
_LETTERED_ROW = re.compile(r"(?:^\W*|\s(?=\w\)))([^\W\d]{1,3})[^\w\s]", re.MULTILINE)
_NUMBER_BEFORE = r"(\d+)[-:.)/>\[\] ]+{}(?!\w)"
_LONGEST_KEY = 3
_LONGEST = 24
_QUESTION_LENGTH = 200
_MOST = 50
_ROWS_THAT_ARE_NO_BOX = 4


class Guesses:
    def __init__(self, question: Question, source: Source) -> None:
        self._question, self._source = question, source

    def answers(self, prompt: Prompt) -> list[str]:
        """For a question on the way to the menu, the likeliest first."""
        offered = _OFFERED.findall(prompt.shown[-_QUESTION_LENGTH:])
        answers = [*_USUAL, *offered, *self._holds, *self._tested_for(prompt.site)]
        return list(dict.fromkeys(answers))[:_MOST]

    def choices(self, site: Site, shown: str) -> list[Typed]:
        """For the question of which box to fill."""
        question = self._question
        rows = max(len(rules.points) for rules in question.rule_sets) + _ROWS_THAT_ARE_NO_BOX
        texts = [*self._texts, *re.findall(NAME, shown)]
        names = [each for each in texts if len(each) <= _LONGEST and question.box_in(each)]
        # In a list of boxes, the names that we do not know are boxes too.
        lists = (each for each in self._source.lists if is_most(len({*each} & {*names}), len(each)))
        names += [text for each in lists for text in each if text and _can_be_typed(text)]
        others = [each for each in self._texts if len(each) <= _LONGEST_KEY or each in shown]
        keys = [*map(str, range(rows)), *self._tested_for(site), *_LETTERED_ROW.findall(shown)]
        return list(dict.fromkeys([*keys, *names, *others]))

    def moving_rows(self, menus: list[str]) -> dict[Typed, str]:
        """For each row whose number is not the same in all these menus: a pattern, and its name."""
        names = (each for each in self._texts if self._question.box_in(each))
        rows = {
            re.compile(_NUMBER_BEFORE.format(re.escape(name).replace(r"\ ", " "))): name
            for name in names
        }
        return {row: rows[row] for row in rows if len({str(row.findall(m)) for m in menus}) > 1}

    @cached_property
    def yes(self) -> str:
        """The program's own word for it. A "Press Enter" takes any word."""
        return next(
            (each for each in self._texts if each.lower() in self._question.words["yes"]), "y"
        )

    def _tested_for(self, site: Site) -> list[str]:
        """The texts and numbers that the code around a question tests for, the nearest first."""
        found = [
            (abs(node.lineno - line), str(node.value))
            for file, line in site
            for unit in self._source.units
            if str(unit.file) == file and unit.is_around(line)
            for test in unit.nodes
            if type(test).__name__ in ("Compare", "MatchValue")  # Python 3.9 lacks the second.
            for node in ast.walk(test)
            if isinstance(node, ast.Constant) and type(node.value) in (str, int)
        ]
        return [text for _, text in sorted(found) if _can_be_typed(text)]

    @cached_property
    def _holds(self) -> list[str]:
        """Ways to keep all the dice, or to throw them all again."""
        count = self._question.count
        lists = range(1, count + 1), range(count), *([each] * count for each in "yn01"), [count]
        return [gap.join(map(str, each)) for each in lists for gap in ("", " ", ",")]

    @cached_property
    def _texts(self) -> list[str]:
        constants = (each for unit in self._source.units for each in unit.constants)
        texts = (each.strip(" :") for each in constants if isinstance(each, str))
        return list(dict.fromkeys(text for text in texts if text and _can_be_typed(text)))


def _can_be_typed(text: str) -> bool:
    return len(text) <= _LONGEST and text.isprintable()
