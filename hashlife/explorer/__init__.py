"""Looking at a pattern as it runs. Private.

`terminal` stands alone. The rest is the explorer: `page/` runs in a browser and only ever asks, and
a `session` answers. `server` and `widget` each carry those messages.
"""
