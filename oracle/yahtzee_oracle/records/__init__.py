"""Reads recorded games. A sheet passes three stages: cells, then layout, then games.

`files` and `cells` cut a file into rows and cells. `headings`, `layout` and `headless` find what
each column holds, and `rows` reads each row by that. `games` sorts the entries into games.
"""
