"""The algorithms that advance cells. Each stepper has one method, `advance(cells, step)`.

step              that interface
choice            picks the stepper for a rule
hashlife          plain Hashlife, for two states
auto              wraps it, and hands larger steps to the next three
parallel/         Hashlife on several threads
streamlife/       Hashlife with a shortcut for streams of ships that pass each other
tiles/            stepping the cells directly, with no memo, for chaos and for small patterns
layered/          Hashlife between walls, or with a log of the cells that change
multistate/       Generations, History, Super and Investigator rules
tables/           rule tables
larger_than_life/ rules with a range
grids             wraps a stepper of the plane, to make a torus or another bounded grid
circuits          a rule in the form that compiled searches take
periods           finds when a pattern repeats, with any stepper
"""
