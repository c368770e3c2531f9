"""Tk's variables and widgets keep what a game puts in them, as the real ones do."""

import pytest

from tests.oracle.targets.binding.shapes import written
from yahtzee_oracle.programs import Program

CASES = {
    "it = Entry(); it.insert(0, '0'); it.insert(0, 25); seen = it.get()": "250",
    "it = Entry(); it.insert(END, 12); it.insert(END, 3); it.delete(0); seen = it.get()": "23",
    "it = IntVar(value=25); Entry(textvariable=it).delete(1, END); seen = it.get()": 2,
    "it = IntVar(); seen = Entry(textvariable=it).get()": "0",
    "it = StringVar(); it.set(25); seen = it.get()": "25",
    "it = Label(text='a'); it.grid(row=1); it['text'] = 'b'; seen = it.cget('text')": "b",
    "it = Button(); it.value = 50; it.config(text='!'); seen = it.value, it['state']": (
        50,
        "normal",
    ),
}


@pytest.mark.parametrize("code", CASES)
def test_a_widget_gives_back(code, tmp_path):
    written(tmp_path, f"from tkinter import *\n{code}")
    assert Program(tmp_path).load("game.py").seen == CASES[code]
