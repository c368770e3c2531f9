"""Reads recorded games. A sheet passes three stages: cells, then layout, then games.

`files`, `workbooks` and `cells` cut a file into rows and cells. `headings`, `layout` and `headless`
find what each column holds, `rows` reads each row by that, and `other_rows` takes those that do not
fit. `games` sorts the entries into games.
"""
