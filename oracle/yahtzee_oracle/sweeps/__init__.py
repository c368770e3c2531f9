"""Passes over every position that a game can reach: the solver, the odds and the exhaustive check.

A *position* is a card between two turns, with any state that the turn carries over. Positions with
the same summary and the same carried state have the same future, so one of them stands for all.

    key           a position's summary and carried state, packed into a few doubles
    layer         the positions after so many turns; a position's *number* is its index there
    outcome       the rolls that do the same in one box, whatever the position
    destination   the outcomes of a box that lead to the same key
    `later`       for each destination of some positions, its number in the next layer
    chunk, block  the positions that one thread takes at a time, and that one SIMD vector holds
    window        the totals so far for which a position keeps a chance, each in one *cell*

The modules, in the order in which a rule set goes through them:

    any_position                           proofs of what the passes take for granted
    choice_rules, throw_rules              what a choice and a throw do, as formulas
    compiled_rules                         those formulas as straight-line programs
    keys, key_table                        numbering positions
    transitions, reachable                 where one turn leads, and where a whole game can
    best_turn, mean_values                 the play with the best mean, from the last turn back
    distribution                           following that play forward
    conditions, total_windows              what must be tracked to decide a condition
    best_chance                            the play with the best chance of meeting it
    engine_comparison, exhaustive          an engine against the rules, in every position

`programs`, `lanes`, `chunks` and `compiling` make these fast, and know nothing of dice.
"""
