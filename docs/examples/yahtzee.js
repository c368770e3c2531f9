// The `handheld` rules at the levels score, card, game and dice.
//
//     yahtzee-spec check -- node docs/examples/yahtzee.js
"use strict";

const UPPER = ["aces", "twos", "threes", "fours", "fives", "sixes"];
const LOWER = [
  "three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight",
  "chance", "yahtzee",
];

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// What dice earn in a box. A joker qualifies for every lower box.
function points(dice, box, joker = false) {
  const counts = [0, 0, 0, 0, 0, 0];
  for (const die of dice) counts[die - 1]++;
  const alike = Math.max(...counts);
  const inARow = (n) => counts.map((count) => (count ? "x" : " ")).join("").includes("x".repeat(n));
  const pays = (qualifies, value) => (qualifies || joker ? value : 0);
  switch (box) {
    case "three_of_a_kind": return pays(alike >= 3, sum(dice));
    case "four_of_a_kind": return pays(alike >= 4, sum(dice));
    case "full_house": return pays(counts.includes(3) && counts.includes(2), 25);
    case "small_straight": return pays(inARow(4), 30);
    case "large_straight": return pays(inARow(5), 40);
    case "chance": return sum(dice);
    case "yahtzee": return pays(alike === 5, 50);
    default: return sum(dice.filter((die) => UPPER[die - 1] === box));
  }
}

const throwDice = () => Array.from({ length: 5 }, () => 1 + Math.floor(Math.random() * 6));

// Each move returns whether it was allowed.
class Game {
  scores = new Map();
  bonuses = 0;
  throws = 0;
  dice = null;

  get upperSubtotal() {
    return sum(UPPER.map((box) => this.scores.get(box) ?? 0));
  }

  get total() {
    const upperBonus = this.upperSubtotal >= 63 ? 35 : 0;
    return sum([...this.scores.values()]) + upperBonus + 100 * this.bonuses;
  }

  get over() {
    return this.scores.size === UPPER.length + LOWER.length;
  }

  enter(dice, box) {
    if (this.scores.has(box)) return false;
    const ownBox = UPPER[dice[0] - 1];
    const repeat = dice.every((die) => die === dice[0]) && this.scores.get("yahtzee") === 50;
    const joker = repeat && this.scores.has(ownBox);
    if (joker && UPPER.includes(box) && LOWER.some((low) => !this.scores.has(low))) return false;
    if (repeat && box === ownBox && this.bonuses < 3) this.bonuses++;
    this.scores.set(box, points(dice, box, joker));
    return true;
  }

  roll(hold, faces) {
    const holdsTooSoon = this.throws === 0 && hold.includes(true);
    if (this.over || this.throws === 3 || holdsTooSoon) return false;
    this.dice = faces.map((face, i) => (hold[i] ? this.dice[i] : face));
    this.throws++;
    return true;
  }

  choose(box) {
    if (this.throws === 0 || !this.enter(this.dice, box)) return false;
    this.throws = 0;
    return true;
  }
}

// The protocol. For a game of your own, this is the part to keep.

let game = new Game();

function moved(ok) {
  if (!ok) return { ok };
  const { total, upperSubtotal, bonuses, over } = game;
  return { ok, total, upper_subtotal: upperSubtotal, bonuses, over };
}

function answer(request) {
  switch (request.op) {
    case "hello":
      return { protocol: 1, name: "yahtzee.js", levels: ["score", "card", "game", "dice"] };
    case "throw": return { dice: throwDice() };
    case "score": return { points: points(request.dice, request.box) };
    case "new": game = new Game(); return moved(true);
    case "enter": return moved(game.enter(request.dice, request.box));
    case "roll":
      return game.roll(request.hold, request.faces) ? { ok: true, dice: game.dice } : { ok: false };
    case "choose": return moved(game.choose(request.box));
    default: return { error: `unknown op ${request.op}` };
  }
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => process.stdout.write(JSON.stringify(answer(JSON.parse(line))) + "\n"));
