"""The prover. Each question is put as a *goal*: can some game reach this state?

    session, prover, report, results     one run of `prove`, and each property's verdict
    search                               one goal: by the invariants, by induction, or as below
    lemmas, implicit                     the invariants that all other proofs assume
    refinement, any_game, any_turn       all whole games as one formula, in rising detail
    explore, playable, plain_dice        seeking, replaying and tidying games in the oracle
    every_value, parameters              theorems with parameters
    summary, vacuity, sample, examples   the other checks that `prove` makes
    solver, budget                       z3, and the limit on its work

A *world* (`backends.symbolic`) is a position whose states are formulas.
"""
