"""Checks a recorded game: `audit` finds its slips, `judging` their rules, `report` tells both."""
