"""StreamLife, for streams of ships that pass each other. The idea is Adam P. Goucher's.

Two such streams defeat Hashlife, since each offset between them makes new squares. So a square that
holds nothing but traffic along one axis is kept as a *pair* of ordinary squares, one *layer* for
each way. Where the layers provably never meet, its result is each layer moved along, with no
recursion. Everything else is stepped as usual, and pairs are opened on the way down.

A pair stands for the union of its layers, whatever they hold. So a bad guess about which cells are
ships can cost time, but cannot change an answer. The one proof that is needed is in `lanes`.

    pairs      how a pair lies in the store, and the ordinary tree that it stands for
    filing     the base case, which guesses at the traffic in each leaf that it makes
    lanes      proving that layers only move, and never meet
    moving     the result of a layer that only moves
    stepper    the recursion, with those added
    survey     whether a plain step is spending its time on such streams
    choice     changing over between this and plain Hashlife
"""
