"""The verdict on a whole record."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.steps import STEPS_OF_LEVEL, Score
from yahtzee_oracle.language.files import DEFAULT, shipped_names, shipped_path
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.protocol.requests import Vocabulary
from yahtzee_oracle.records.reader import RecordFile
from yahtzee_oracle.records.record import Aside, Reading, Record
from yahtzee_oracle.replay.columns import settle
from yahtzee_oracle.replay.contests import Contest, contests_among, names_of
from yahtzee_oracle.replay.other_rules import rule_set_that_reads, rule_sets_followed
from yahtzee_oracle.replay.stated import as_stated
from yahtzee_oracle.replay.verdicts import GameVerdict, foreign_turn, judge
from yahtzee_oracle.replay.witnesses import WitnessSearch
from yahtzee_oracle.reporting.layout import counted, listed
from yahtzee_oracle.reporting.report import Report


@dataclass
class ReplayReport(Report):
    record: Record = field(default_factory=Record)
    games: list[GameVerdict] = field(default_factory=list)
    contests: list[Contest] = field(default_factory=list)
    taken_as: dict[str, Reading] = field(default_factory=dict)
    """How each column with a vague heading, or none, was read."""

    @property
    def last_game(self) -> GameVerdict:
        """Saved steps may go to and fro between the card and the device."""
        if not self.games[-1].game.is_saved_steps:
            return self.games[-1]
        moves = (
            (p.line, n)
            for n, g in enumerate(self.games)
            for p in g.played
            if not isinstance(p.step, Score)
        )
        return self.games[max(moves, default=(0, -1))[1]]

    def as_json(self) -> dict[str, Any]:
        record, games = self.record, list(map(_game_as_json, self.games))
        played = [played for game in self.games for played in game.played]
        played.sort(key=lambda each: each.line)
        asides = [_aside_as_json(aside) for aside in record.unread_lines]
        asides += [_aside_as_json(aside) | {"checked": True} for aside in record.sum_lines]
        findings = [finding for game in games for finding in game["findings"]]
        return super().as_json() | {
            "findings": sorted(findings, key=lambda finding: finding["line"]),
            "total": self.last_game.total,
            "over": self.last_game.over,
            "games": games,
            "results": list(map(_contest_as_json, self.contests)),
            "columns": self.taken_as,
            "unread_columns": record.unread_columns,
            "ignored": sorted(asides, key=lambda aside: (aside.get("sheet", ""), aside["line"])),
            "comments": list(map(_aside_as_json, record.comments)),
            "played": [
                {"line": line, "request": step.as_json(), "reply": reply.as_json()}
                for line, step, reply in played
            ],
        }


def _game_as_json(game: GameVerdict) -> dict[str, Any]:
    has_witness = game.is_witness and game.steps
    return {
        "name": game.name,
        "verdict": str(game.verdict),
        "total": game.total,
        "over": game.over,
        "findings": [finding.as_json() | {"game": game.name} for finding in game.findings],
        "witness": [step.as_json() for _, step in game.steps] if has_witness else None,
    }


def _contest_as_json(contest: Contest) -> dict[str, Any]:
    return {
        "name": contest.name,
        "totals": {each.game.player: each.total for each in contest.games},
        "over": contest.over,
        "winners": [each.game.player for each in contest.leaders],
    }


def _aside_as_json(aside: Aside) -> dict[str, Any]:
    return {"line": aside.line, "text": aside.text} | (
        {"sheet": aside.worksheet} if aside.worksheet else {}
    )


def replay(
    path: str | os.PathLike[str],
    rules: str | None = None,
    seconds: float | None = None,
    progress: Progress = unreported,
) -> ReplayReport:
    """`rules` defaults to those that the file names. `seconds` is the solver's, for each card."""
    spec, record = _read(RecordFile(path), rules)
    for turn in filter(None, (foreign_turn(spec, game) for game in record.games)):
        level = next(
            level for level, kinds in STEPS_OF_LEVEL.items() if isinstance(turn.step, kinds)
        )
        raise InputError(
            f"{path}, line {turn.line}: `{turn.step.op}` is of the level `{level}`, which "
            f"`{spec.name}` lacks. Try other `--rules`."
        )
    search = WitnessSearch(Machine(spec))
    games, readings = settle(search, record)
    names, stated = names_of(games), [as_stated(game, readings) for game in games]
    report = ReplayReport(str(path), search.machine, record=record)
    for done, ((name, _), each) in enumerate(zip(names, stated, strict=True)):
        progress("replaying", done, len(games))
        report.games.append(judge(search, name, each, seconds))
    report.contests = contests_among(report.games, names)
    report.findings = [finding for game in report.games for finding in game.findings]
    report.undecided = [game.undecided for game in report.games if game.undecided]
    used = {name for game in games for turn in game.turns for name in turn.numbers}
    report.taken_as = {
        n: readings[n] for n, clear in record.columns.items() if not clear and n in used
    }
    report.not_checked = _not_checked(record)
    if report.findings:
        report.matches = rule_sets_followed(spec, list(zip(report.games, stated, strict=True)))
    return report


def _not_checked(record: Record) -> list[str]:
    found = []
    if columns := record.unread_columns:
        found.append(
            f"the column{'s' * (len(columns) > 1)} {listed(f'`{name}`' for name in columns)}"
        )
    if record.unread_lines:
        found.append(f"{counted(len(record.unread_lines), 'line')} of other text")
    if record.comments:
        found.append(f"the numbers in {counted(len(record.comments), 'comment')}")
    return found


def _read(file: RecordFile, rules: str | None) -> tuple[Spec, Record]:
    def under(spec: Spec) -> tuple[Spec, Record]:
        return spec, file.read(Vocabulary.of(spec), list(spec.bonus_parts))

    if rules is not None:
        return under(load_spec(rules))
    name, rule_file = file.rules()
    if rule_file and Path(rule_file).is_file():
        return under(load_spec(rule_file))
    if name in shipped_names() and not rule_file:
        return under(load_spec(shipped_path(name)))
    if name is not None:
        raise InputError(
            f"{file.path} was recorded under the rule set {name!r}, which is not a shipped one. "
            "Give its file with `--rules`."
        )
    try:
        return under(load_spec(DEFAULT))
    except InputError as error:
        if file.is_small and (other := rule_set_that_reads(file)):
            raise InputError(f"{error}\nIt reads well with `--rules {other}`.") from None
        raise
