from yahtzee_oracle.adapters import DiceTracker

NOTHING = [False] * 5


def test_sorted_dice_go_back_to_their_places():
    tracker = DiceTracker()
    assert tracker.throw(NOTHING, [6, 2, 6, 1, 3]) == [6, 2, 6, 1, 3]
    hold = [True, False, False, True, False]
    assert tracker.places_to_throw(hold, [1, 2, 3, 6, 6]) == [1, 2, 4]
    assert tracker.throw(hold, [1, 5, 4, 2, 2]) == [5, 4, 2]
    assert tracker.in_place([1, 2, 4, 5, 6]) == [6, 5, 4, 1, 2]


def test_wrong_dice_stay_wrong():
    tracker = DiceTracker()
    tracker.throw(NOTHING, [6, 5, 4, 1, 2])
    assert tracker.in_place([1, 2, 3, 4, 5]) == [3, 5, 4, 1, 2]
    assert tracker.in_place([1, 2, 4, 5]) == [1, 2, 4, 5]
