"""A record's verdict for people. A long record gets a line for each game and each finding."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from yahtzee_oracle.records.record import Aside
from yahtzee_oracle.replay.contests import Contest
from yahtzee_oracle.replay.report import ReplayReport
from yahtzee_oracle.replay.verdicts import GameVerdict
from yahtzee_oracle.reporting.finding import Finding
from yahtzee_oracle.reporting.layout import listed, table, wrapped
from yahtzee_oracle.reporting.narration import narrate
from yahtzee_oracle.reporting.printable import one_line
from yahtzee_oracle.reporting.report import Verdict
from yahtzee_oracle.reporting.text import finding_text, headline, outcomes

MOST_GAMES_SHOWN = 6
MOST_FINDINGS_IN_FULL = 10
MOST_LINES_LISTED = 30
_INDENT = "    "
_READINGS = {
    "points": "the turn's points",
    "total": "the running total",
    "final": "the final total",
}


def report_text(report: ReplayReport) -> str:
    return "\n\n".join(filter(None, _blocks(report)))


def _blocks(report: ReplayReport) -> Iterator[str]:
    yield headline(report)
    yield _columns(report)
    yield from _games(report)
    yield from _findings(report)
    record = report.record
    if record.unread_columns and report.findings:
        names = listed(f"`{name}`" for name in record.unread_columns)
        yield wrapped(one_line(f"Columns that were not read: {names}."))
    yield _asides("Not read as turns, and not checked:", record.unread_lines)
    yield _asides("Comments, whose numbers were not checked:", record.comments)
    if len(report.games) == 1:
        yield _total(report.games[0])
    else:
        rows = [[one_line(g.name), str(g.verdict), str(g.total), _remark(g)] for g in report.games]
        yield "\n".join(table([["game", "verdict", "total", ""], *rows], right={2}))
        yield "\n".join(one_line(_result(contest)) for contest in report.contests)


def _columns(report: ReplayReport) -> str:
    lines = []
    for name, reading in report.taken_as.items():
        column = name.capitalize() if name.endswith("on each line") else f"`{name}`"
        fit = "which fits best" if report.findings else "which fits"
        lines.append(one_line(f"{column} was read as {_READINGS[reading]}, {fit}."))
    return "\n".join(lines)


def _games(report: ReplayReport) -> Iterator[str]:
    right = [game for game in report.games if game.verdict is Verdict.CONFORMS]
    shown = [game for game in right if game.is_witness or not report.findings]
    if len(shown) > MOST_GAMES_SHOWN:
        if any(game.is_witness for game in shown):
            yield "For each possible card, `--json` gives a game that ends in it."
        return
    for game in shown:
        name = one_line(game.name) if len(report.games) > 1 else ""
        title = f"{name}:\n" if name else ""
        steps = [played.step for played in game.played]
        if game.is_witness:
            title = f"{name}: this" if name else "This"
            title += " card is possible. One game that ends in it:\n"
            steps = [step for _, step in game.steps]
        yield title + indent("\n".join(narrate(report.machine, steps)), _INDENT)


def _findings(report: ReplayReport) -> Iterator[str]:
    found = [(game, finding) for game in report.games for finding in game.findings]
    is_named = len(report.games) > 1
    labels = [
        f"Line {finding.sheet_line}{f' ({one_line(game.name)})' * is_named}: "
        for game, finding in found
    ]
    for label, (_, finding) in zip(labels[:MOST_FINDINGS_IN_FULL], found, strict=False):
        yield label + indent(finding_text(finding, report.machine), "   ").lstrip()
    rest = list(zip(labels, found, strict=True))[MOST_FINDINGS_IN_FULL:]
    yield "\n".join(label + one_line(_in_brief(finding)) for label, (_, finding) in rest)


def _in_brief(finding: Finding) -> str:
    expected, actual = outcomes(finding)
    numbers = f"expected {expected}, but found {actual}." if expected else finding.extent
    return f"{finding.rule.name}: {numbers}"


def _asides(title: str, asides: Sequence[Aside]) -> str:
    lines = [
        one_line(f"{_INDENT}{worksheet + ', ' if worksheet else ''}line {line}: {text[:100]}")
        for line, text, worksheet in asides[:MOST_LINES_LISTED]
    ]
    if more := len(asides) - len(lines):
        lines.append(f"{_INDENT}and {more:,} more, which `--json` lists")
    return "\n".join([title, *lines]) if lines else ""


def _total(game: GameVerdict) -> str:
    unfinished = "" if game.over else " so far. The game is not over"
    if not game.has_right_total:
        return f"As written, the card adds up to {game.total}{unfinished}."
    return f"The rules give a total of {game.total}{unfinished}."


def _remark(game: GameVerdict) -> str:
    return ", ".join(["as written"] * (not game.has_right_total) + ["not over"] * (not game.over))


def _result(contest: Contest) -> str:
    leaders, name = contest.leaders, f"{contest.name}: " if contest.name else ""
    players = [each.game.player for each in leaders]
    if not leaders:
        return f"{name}No winner can be named, as a card has no right total."
    if contest.over:
        how = "tie" if len(leaders) > 1 else "wins"
    else:
        how = "are tied so far," if len(leaders) > 1 else "leads so far,"
    return f"{name}{listed(players)} {how} with {leaders[0].total}."
