"""The verdict on each game of a record."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.steps import STEPS_OF_LEVEL, Enter, Step, box_of
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.records.record import Game, OnTable, Sum, Turn
from yahtzee_oracle.replay.audit import Audit, Played
from yahtzee_oracle.replay.cards import Card, CardJudge
from yahtzee_oracle.replay.judging import findings_of
from yahtzee_oracle.replay.stated import StatedGame, as_stated
from yahtzee_oracle.replay.witnesses import Unplayable, WitnessSearch
from yahtzee_oracle.reporting.finding import Finding
from yahtzee_oracle.reporting.report import Verdict

# About ten seconds of z3's time.
WORK_FOR_A_CARD = 30_000_000


@dataclass
class GameVerdict:
    name: str
    game: Game
    total: int
    over: bool
    findings: list[Finding]
    steps: list[tuple[int, Step]]
    """The legal steps, with their lines. A turn is given as throws if its holds are known."""
    played: list[Played] = field(default_factory=list)
    """Every move that the record holds, with the rules' reply."""
    is_witness: bool = False
    """Whether `steps` are just one game that ends in this card, as the real one is not known."""
    has_right_total: bool = True
    undecided: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return Verdict.FAILS
        return Verdict.UNDECIDED if self.undecided else Verdict.CONFORMS

    @property
    def on_table(self) -> OnTable | None:
        return self.game.on_table


def judge(
    search: WitnessSearch, name: str, stated: StatedGame, seconds: float | None
) -> GameVerdict:
    machine = search.machine
    search.start_a_card()
    if stated.lacks_dice:
        return _judge_card(search, name, stated, seconds)
    audit = Audit(machine, stated)
    total, over = (machine.observe(audit.end, key) for key in ("total", "over"))
    verdict = GameVerdict(
        name, stated.game, total, over, [], list(audit.legal_steps()), audit.played
    )
    if audit.slips and leaves_play_open(machine.spec, stated):
        card = Card(machine, stated)
        try:
            if not card.repeated and search.game(card.claims, card.setting, _budget(seconds)):
                return _judge_card(search, name, stated, seconds)
        except Undecided as error:
            verdict.undecided = _why(error, name)
            return verdict
    verdict.findings = findings_of(audit)
    return verdict


def judge_points(
    machine: Machine, points: Mapping[str, int], total: int | None = None
) -> GameVerdict:
    """The verdict on a card that has these points in these boxes, and the others open."""
    turns = [Turn(line, Enter((), box), {"": n}) for line, (box, n) in enumerate(points.items(), 1)]
    sums = [] if total is None else [Sum(len(turns) + 1, "Total", "total", {"": total}, len(turns))]
    game = Game(turns=turns, sums=sums, is_in_card_order=True)
    return _judge_card(WitnessSearch(machine), "The card", as_stated(game, {"": "points"}), None)


def leaves_play_open(spec: Spec, stated: StatedGame) -> bool:
    """Whether another order of the turns, or other throws, might fit the sheet."""
    if stated.game.is_saved_steps or any(each.turn.throws for each in stated.turns):
        return False
    is_bare = not all(each.points or each.totals for each in stated.turns)
    return not stated.is_in_order_of_play or (bool(spec.scoring_throws) and is_bare)


def _judge_card(
    search: WitnessSearch, name: str, stated: StatedGame, seconds: float | None
) -> GameVerdict:
    machine, card = search.machine, Card(search.machine, stated)
    judged, undecided = CardJudge(search, card, _budget(seconds)), ""
    try:
        judged.judge()
    except Undecided as error:
        undecided = _why(error, name)
    lines = {machine.spec.boxes[box]: claim.line for box, claim in card.filled.items()}
    entries = judged.witness.entries if judged.witness and not judged.findings else ()
    return GameVerdict(
        name,
        stated.game,
        machine.observe(judged.end, "total"),
        machine.observe(judged.end, "over") if judged.witness else not card.open,
        sorted(judged.findings, key=lambda finding: finding.sheet_line or 0),
        [(lines[entry.box], entry) for entry in entries],
        is_witness=True,
        has_right_total=bool(judged.witness) and not judged.has_impossible_boxes,
        undecided="" if judged.findings else undecided,
    )


def _budget(seconds: float | None) -> Budget:
    return Budget(WORK_FOR_A_CARD) if seconds is None else Budget.of(seconds)


def _why(error: Undecided, name: str) -> str:
    if isinstance(error, Unplayable):
        return f"{name}: the card's rules allow it, but no throws were found that play it."
    return f"{name}: no game was found that ends in this card, nor a proof that none does."


def foreign_turn(spec: Spec, game: Game) -> Turn | None:
    """One with a box or of a level that the rule set does not have."""
    kinds = tuple(kind for level in (Level.SCORE, *spec.levels) for kind in STEPS_OF_LEVEL[level])
    for turn in game.turns:
        if not isinstance(turn.step, kinds) or box_of(turn.step) not in (None, *spec.boxes):
            return turn
    return None
