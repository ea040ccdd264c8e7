"""How each kind of result is laid out, for the terminal, a notebook and a page alike.

A view has `title(result)`; `fields(result)`, as pairs of a label and a text; `details(result)`, as
further sections; and `draw(result, figure)`, which makes a figure if it is given None.
"""
