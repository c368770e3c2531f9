"""Tries the ways to call each callee, and keeps the one under which it behaves most like a scorer.

Agreement with the rules chooses here only among ways to pass the dice to one function. Which
function is the game's is decided later, and never by agreement.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from yahtzee_oracle.programs.limits import Endless, Stopped, meter
from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import MOST_DRAWS, Option, Values
from yahtzee_oracle.targets.binding.search.callees import Callee, Callees
from yahtzee_oracle.targets.binding.search.calling import Caller
from yahtzee_oracle.targets.binding.search.columns import (
    RESULT,
    UNUSABLE,
    Call,
    Column,
    cell,
    columns_of,
    fit,
    is_scratch,
)
from yahtzee_oracle.targets.binding.search.tokens import Token
from yahtzee_oracle.targets.binding.search.workbench import Workbench

GOOD = 0.7
FAINT = 0.3
_TRIES = (0, 25, 90, 200)
"""For each degree of promise."""
_FIRST_WORK = 60_000
"""For each callee at first, so that hopeless ones cannot use up the work that a later one needs."""
_TABULATED = 4
_USUAL_WAYS = 2
_MOST_RUNAWAYS = 5
_WORK_A_CALLEE = 600_000
_ROW = 6
_OWNER = "= __owner__("
_FROM_ZERO = re.compile(r"face - 1 for face|for face in range\(\d+\)")
_State = dict[places.Place, Any]
_Found = dict[Callee, tuple[float, list[Column]]]
"""Each callee's best columns, with how many boxes they score."""


class _Touched(Stopped):
    pass


class _Spy:
    """In place of a box. A call that fails before it looks at this fails for every box."""

    def _touch(self, *_: object) -> Any:
        raise _Touched

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __index__ = __int__ = _touch
    __str__ = __format__ = __getattr__ = __getitem__ = __iter__ = __len__ = __call__ = _touch
    __add__ = __radd__ = __sub__ = __mul__ = __rmul__ = __contains__ = _touch


class Trials:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.values = Values(bench)
        self.caller = Caller(bench, self.values)
        self.callees = Callees(bench, self.values)
        self.failures: dict[Callee, BaseException | None] = {}
        """For what looked like scoring code and gave nothing, its likeliest call's error."""
        self.is_cut_short = False
        self._runaways: Counter[Callee] = Counter()
        self._put_off: set[Callee] = set()
        self._recognized: set[str] = set()
        self._worked: dict[object, Counter[tuple[Option, ...]]] = {}
        """For each family, the ways to call it that worked, with `_OWNER` for the class."""

    def columns(self, callees: list[Callee]) -> list[Column]:
        found: _Found = {}

        def untried() -> list[Callee]:
            return [each for each in callees if each not in found or each in self._put_off]

        self._try_each(callees, found)
        if not self._has_every_box:  # A late verdict is better than none.
            self.bench.extend_budget()
            self._try_each(untried(), found)
        self.is_cut_short |= self.bench.exhausted
        # What calls a scorer has the last word on the points, so it must not go untried.
        scorers = {callee.unit for callee, (quality, _) in found.items() if quality >= 1}
        if callers := [each for each in untried() if scorers.intersection(each.reach(self.bench))]:
            self.bench.extend_budget()
            self._try_each(callers, found)
        for callee, (quality, columns) in found.items():
            is_named = self.bench.question.box_in(callee.name) and not self.bench.exhausted
            is_lost = quality < FAINT and not any(column.is_test for column in columns)
            if is_lost and is_named and self.caller.parameters.has_lesson_for(callee):
                with self.bench.wary():
                    again = self._best(callee, _TRIES[1])
                    if again[0] >= FAINT:
                        found[callee] = again
                        continue
            usual = self._worked.get(callee.family)
            # `sixes` that counts fives looks right with dice that are numbered from 0.
            is_shifted = usual and columns and _is_shifted(columns[0].call.picks)
            is_odd = usual and is_shifted and not _is_shifted(usual.most_common(1)[0][0])
            if is_odd or (is_lost and usual and self.bench.question.box_in(callee.name)):
                # It may be too faulty to recognize. Then it is called as its siblings are.
                calls = list(islice(self._calls(callee), min(len(usual or ()), _USUAL_WAYS)))
                dice = self.bench.question.rolls[0]
                without_error = (c for c in calls if c.attempt(self.bench, dice, None) is None)
                call = calls[0] if is_odd else next(without_error, calls[0])
                if not call.has_box:
                    found[callee] = 0, columns_of(self.bench, call, [None])
        return [column for _, columns in found.values() for column in columns]

    def _try_each(self, callees: list[Callee], found: _Found) -> None:
        """Those that do not soon score a box are put off until the others have been tried."""
        for callee in (each for each in callees if each not in self._put_off):
            start = meter.used
            quality = self._try(callee, _FIRST_WORK, found)
            # One heavy call may have used all that a second round would allow.
            if quality < 1 and _FIRST_WORK < meter.used - start < _WORK_A_CALLEE:
                self._put_off.add(callee)
        for callee in (each for each in callees if each in self._put_off):
            if not self.bench.exhausted:
                self._put_off.remove(callee)
                self._try(callee, _WORK_A_CALLEE, found)

    def _try(self, callee: Callee, work: int, found: _Found) -> float:
        if not self.bench.exhausted:
            with self.bench.wary():
                best = self._best(callee, self._tries(callee), work)
                if best[0] or not self.bench.exhausted:
                    found[callee] = best
        return found[callee][0] if callee in found else 0

    def _best(
        self, callee: Callee, tries: int, work: int = _WORK_A_CALLEE
    ) -> tuple[float, list[Column]]:
        """`work` is what it may use until it scores a box."""
        tokens = callee.tokens or self.callees.tokens.for_code(callee.reach(self.bench))
        question = self.bench.question
        is_one_box = question.box_in(callee.name) and not callee.tokens
        named = {self.bench.question.box_in(each.name) for each in tokens if each.is_own} - {None}
        enough = 1 if is_one_box else max(_ROW, min(len(named) - 1, 2 * _ROW))
        few = _few(tokens, question.holds)
        best: tuple[float, list[Column]] = (0, [])
        seen: set[str] = set()
        calls = islice(self._calls(callee), tries)
        first = list(islice(calls, 1))  # This makes the program's objects, which is shared work.
        start, tabulated = meter.used, 0
        for call in chain(first, calls):
            allowed = work if best[0] < 1 else _WORK_A_CALLEE
            if meter.used - start > allowed or self._runaways[callee] > _MOST_RUNAWAYS:
                break
            sign = self._sign_of_life(call, few if call.has_box else [None])
            if not sign or sign in seen:
                continue
            seen.add(sign)
            columns = columns_of(self.bench, call, list(tokens) if call.has_box else [None])
            paying = [each for each in columns if any(each.pays) and not each.is_test]
            # `full_house(dice, card)` pays the same for any text that we give as its card.
            is_one_column = len({tuple(each.values) for each in paying}) == 1
            is_ignored = is_one_box and is_one_column and len({c.token for c in paying}) > 2
            if paying and (is_ignored or all(each.is_default for each in paying)):
                continue  # The box makes no difference, so it belongs elsewhere in the call.
            tabulated += 1
            quality = self._quality(columns, callee if is_one_box and not call.has_box else None)
            if quality > best[0] or not best[1]:
                best = quality, columns
            # With a guessed argument, a box that does not work may need a better guess.
            is_guess = any(pick.guessed and not pick.has_dice for pick in call.picks)
            # A program may write out an empty card in several ways, as with 0 and with `None`.
            is_guess |= any(pick.is_written_out for pick in call.arguments)
            # With dice in the wrong form, many of the boxes that pay are unlike any box.
            differing = {each.token: tuple(each.values) for each in paying if not each.is_default}
            is_much_amiss = 3 * quality < 2 * len(set(differing.values()))
            if quality >= enough + (is_guess and not is_one_box) * _ROW and not is_much_amiss:
                break
            if tabulated >= _TABULATED + 2 * (best[0] >= FAINT):
                break
        for twin in self._twins(best[1][0].call) if best[0] else []:
            columns = columns_of(self.bench, twin, list(tokens) if twin.has_box else [None])
            quality = self._quality(columns, callee if is_one_box and not twin.has_box else None)
            best = (quality, columns) if quality > best[0] else best
        if best[0] >= FAINT:
            self.failures.pop(callee, None)
            if best[0] >= 1:
                self.caller.parameters.learn(best[1][0].call)
            picks = _renamed(best[1][0].call.picks, f"= {callee.owner}(", _OWNER)
            self._worked.setdefault(callee.family, Counter())[picks] += 1
        return best

    def _twins(self, call: Call) -> Iterator[Call]:
        """A list works in many places that a tuple or an array does, but compares otherwise."""
        nodes = [node for unit in call.callee.reach(self.bench) for node in unit.nodes]
        compared = (part for n in nodes if isinstance(n, ast.Compare) for part in ast.walk(n))
        has_tuples = any(isinstance(part, ast.Tuple) and len(part.elts) > 2 for part in compared)
        read = {getattr(node, "id", "") for node in nodes}
        arrays = [text for name, text in self.caller.giver.array_makers.items() if name in read]
        for form in ["tuple"] * has_tuples + arrays[:1]:
            picks = tuple(
                replace(pick, text=f"{form}({pick.text})")
                if pick.has_dice and pick.text.startswith(("dice", "["))
                else pick
                for pick in call.picks
            )
            if picks != call.picks:
                yield self.caller.call(call.callee, picks)

    def _calls(self, callee: Callee) -> Iterator[Call]:
        for picks, _ in self._worked.get(callee.family, Counter()).most_common(_USUAL_WAYS):
            yield self.caller.call(callee, _renamed(picks, _OWNER, f"= {callee.owner}("))
        yield from self.caller.calls(callee)

    def _tries(self, callee: Callee) -> int:
        """Once every box has a scorer, only its callers and its rivals are of interest."""
        tries = _TRIES[self.callees.promise(callee)]
        return tries // 5 if self._has_every_box and not callee.lines else tries

    @property
    def _has_every_box(self) -> bool:
        return any(self._recognized >= each.points.keys() for each in self.bench.question.rule_sets)

    def _quality(self, columns: list[Column], named: Callee | None) -> float:
        """How many boxes it is recognized as scoring."""
        columns = [each for each in columns if UNUSABLE not in each.values]
        most = max(map(self._quality_as_test, columns), default=0.0)
        columns = list({tuple(each.values): each for each in columns if any(each.pays)}.values())
        for rules in self.bench.question.rule_sets:
            fits = {
                box: max((fit(c, due) for c in columns), default=0)
                for box, due in rules.points.items()
            }
            self._recognized.update(box for box, each in fits.items() if each >= GOOD)
            own = fits.get((named and self.bench.question.box_in(named.name, rules)) or "", 0)
            good = (
                sum(each >= GOOD for each in fits.values())
                + sum(each == 1 for each in fits.values()) / 100
            )
            most = max(
                most, good if not named or good >= _ROW else (own > 0.9) + (own >= FAINT) / 2
            )
        return most

    def _quality_as_test(self, column: Column) -> float:
        """Less than any scorer's, but enough to choose among the ways to call a test."""
        if not column.is_test:
            return 0
        said = [value is True or value == 1 for value in column.values]
        tables = (due for rules in self.bench.question.rule_sets for due in rules.points.values())
        agreed = max(sum(yes == bool(due) for yes, due in zip(said, each)) for each in tables)
        return agreed / len(said) / 1000

    def _sign_of_life(self, call: Call, tokens: Sequence[Token | None]) -> str:
        """What it gives for a few rolls, if any number that it gives depends on the dice."""
        bench, question = self.bench, self.bench.question
        if call.has_box and not call.callee.tokens and not call.is_excerpt:
            error = call.attempt(bench, question.rolls[0], _Spy())
            if error and not (
                isinstance(error, _Touched) or is_deliberate(error) or "_Spy" in str(error)
            ):
                self.failures.setdefault(call.callee, error)
                return ""
        rolls = question.rolls[: question.probes if tokens == [None] else 3]
        before: list[_State] = []
        signs = []
        for token in tokens:
            seen: list[_State] = []
            for at, dice in enumerate(rolls):
                draws = supply.draws
                error = call.attempt(bench, dice, token and token.value)
                if supply.draws - draws > MOST_DRAWS or isinstance(error, Endless):
                    self.failures.setdefault(call.callee, error)
                    self._runaways[call.callee] += 1
                    return ""  # It plays on by itself.
                if error:
                    self.failures.setdefault(call.callee, error)
                    if at and not any(seen) and not (is_deliberate(error) and tokens == [None]):
                        break
                    seen.append({})
                    continue
                after = places.leaves(bench, [*call.roots, RESULT])
                before = before or [call.before(bench, each) for each in rolls]
                if supply.draws > draws:
                    after = _repeated_results(bench, call, after, dice, token)
                changed = {
                    # `cell` would make a test's -1 for no the same as its 0 for yes.
                    place: value if place == RESULT and type(value) is int else cell(value)
                    for place, value in after.items()
                    if before[at].get(place) != value and not is_scratch(bench, call, place)
                }
                seen.append({k: v for k, v in changed.items() if v and type(v) in (int, bool)})
            seen = _without_dice(seen, rolls)
            if any(each != seen[0] for each in seen):
                signs.append(repr([list(each.values()) for each in seen]))
        self.failures.setdefault(call.callee, None)
        return "".join(signs)


def _repeated_results(
    bench: Workbench, call: Call, state: _State, dice: Sequence[int], token: Token | None
) -> _State:
    """Those of its results that come again, and so are not of its own throws."""
    call.attempt(bench, dice, token and token.value)
    again = places.leaves(bench, [*call.roots, RESULT])
    return {place: value for place, value in state.items() if again.get(place) == value}


def _without_dice(states: list[_State], rolls: Sequence[Sequence[int]]) -> list[_State]:
    """A call that only keeps the dice that it is given has not scored them."""
    faces = set(zip(*map(sorted, rolls)))
    return [
        {at: v for at, v in state.items() if tuple(each.get(at) for each in states) not in faces}
        for state in states
    ]


def _is_shifted(picks: tuple[Option, ...]) -> bool:
    return any(_FROM_ZERO.search(line) for pick in picks for line in pick.lines)


def _renamed(picks: tuple[Option, ...], old: str, new: str) -> tuple[Option, ...]:
    return (picks[0].replaced(old, new), *picks[1:])


def _few(tokens: list[Token], holds: int) -> list[Token | None]:
    """A couple of each kind, to see whether a call works at all."""
    kinds: dict[object, list[Token]] = {}
    for token in tokens:
        if token.number != 0:
            kind = type(token.value), token.is_own and token.number is None, token.number is None
            is_late_action = (token.number or 0) >= holds - 1
            kinds.setdefault((kind, is_late_action), []).append(token)
    few = [each for kind in kinds.values() for each in (kind[0], kind[len(kind) // 2], kind[-1])]
    # `of_a_kind(dice, n)` pays only for a few numbers.
    counts = [each for each in tokens if type(each.value) is int and each.value > 2]
    few += counts[:1] + [each for each in counts if each.is_own][:2]
    return list(dict.fromkeys(few))
