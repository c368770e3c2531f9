// Lets yahtzee-spec check your game. Fill in each TODO, then run:
//
//     $COMMAND
//
// `yahtzee-spec rules $RULES` says what each box pays. Print with console.error, not console.log.
"use strict";

// What $COUNT dice, in any order, earn in a box of an empty card. Call your own code here.
function points(dice, box<<, throwNumber /* from 1; 0 means the last */>>) {
  switch (box) {
    case "$BOX": return 0; // TODO
  }
  throw new Error(`unknown box ${box}`);
}

// To have your dice checked too, return one throw of all $COUNT from your own code.
function throwDice() {
  return null;
}

// The rest speaks the protocol, and needs no change.

function answer(request) {
  switch (request.op) {
    case "hello": return { protocol: 1, levels: throwDice() ? ["score", "dice"] : ["score"] };
    case "score": return { points: points(request.dice, request.box<<, request.throw ?? 0>>) };
    case "throw": return { dice: throwDice() };
    default: return { error: `unknown op ${request.op}` };
  }
}

function reply(line) {
  try {
    return answer(JSON.parse(line));
  } catch (error) {
    return { error: String(error) };
  }
}

import("node:readline").then(({ createInterface }) =>
  createInterface({ input: process.stdin })
    .on("line", (line) => process.stdout.write(JSON.stringify(reply(line)) + "\n")));
