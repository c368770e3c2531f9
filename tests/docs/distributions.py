"""Draws docs/distributions.svg: the final totals of `handheld` beside those of `official`."""

from math import log10
from pathlib import Path

from yahtzee_oracle.analysis.optimal import solve
from yahtzee_oracle.language.load import load_spec

TARGET = Path(__file__).parents[2] / "docs/distributions.svg"
COLOURS = {"official": "#0072b2", "handheld": "#d55e00"}
WIDTH, HEIGHT = 860, 340
TOP, BOTTOM, PANEL = 50, 285, 330
BAR = 10  # totals that are drawn together
RAREST = 12  # the right panel ends at 1 in 10 to this power
TEXT = 'font-family="sans-serif" font-size="13" fill="#222"'


def text(x, y, words, anchor="middle", more=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{words}</text>'


def panel(left, title, totals, levels, curves):
    """`levels` labels heights from 0 to 1, and each curve is a list of (total, height)."""

    def x(total):
        return left + PANEL * total / totals[-1]

    def y(height):
        return BOTTOM - (BOTTOM - TOP) * height

    yield text(left, TOP - 22, title, "start", ' font-weight="bold"')
    for height, label in levels.items():
        yield f'<path d="M{left} {y(height):.1f}h{PANEL}" stroke="#ddd"/>'
        yield text(left - 6, y(height) + 4, label, "end")
    yield from (text(x(total), BOTTOM + 18, total) for total in totals)
    yield text(left + PANEL / 2, BOTTOM + 40, "final total")
    for place, (name, curve) in enumerate(curves.items()):
        points = " ".join(f"{x(t):.1f},{y(height):.1f}" for t, height in curve if t <= totals[-1])
        yield f'<polyline points="{points}" fill="none" stroke="{COLOURS[name]}" stroke-width="2"/>'
        yield text(left + PANEL, TOP + 16 + 17 * place, name, "end", f' fill="{COLOURS[name]}"')


def bars(distribution, tallest):
    for start in range(0, max(distribution), BAR):
        height = sum(distribution.get(total, 0) for total in range(start, start + BAR)) / tallest
        yield from ((start, height), (start + BAR, height))


def tail(distribution):
    for start in range(0, max(distribution), 5):
        chance = sum(chance for total, chance in distribution.items() if total >= start)
        yield start, max(0, 1 + log10(chance) / RAREST)
        if chance < 10**-RAREST:
            return


def picture():
    distributions = {name: solve(load_spec(name)).distribution for name in COLOURS}
    percents = {step / 4: f"{3 * step}%" for step in range(5)}
    rarities = ["1", "1 in 1,000", "1 in a million", "1 in a billion", "1 in a trillion"]
    parts = [
        *panel(
            50,
            f"The chance of each {BAR} totals",
            range(0, 601, 100),
            percents,
            {name: list(bars(chances, 0.12)) for name, chances in distributions.items()},
        ),
        *panel(
            505,
            "The chance of at least that total",
            range(0, 1201, 200),
            {1 - 3 * step / RAREST: label for step, label in enumerate(rarities)},
            {name: list(tail(chances)) for name, chances in distributions.items()},
        ),
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {TEXT}>',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    TARGET.write_text(picture(), encoding="utf-8")
