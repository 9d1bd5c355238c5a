"""Rules that are given case by case, as in Golly's `.rule` files. Loaded only when one is used.

diagram    the form in which nearly all of them are run and compared
lines      what the lines of a table are made of
scan       the form for the few whose diagram would be vast
compiler   either form, from a table's lines
builder    its inner loop, which makes the diagram
trees      a diagram from Golly's tree, and that tree from a function
rule_file  reading the text
models     the model of a table
builtin    the texts of WireWorld and of von Neumann's rules
"""
