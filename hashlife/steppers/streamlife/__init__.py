"""StreamLife, for streams of ships that pass each other. The idea is Adam P. Goucher's.

Two such streams defeat Hashlife, since each offset between them makes new squares. So a square that
holds nothing but ships going along one axis is kept as a *pair* of ordinary squares, one *stream*
for each direction. Where the streams provably never meet, the pair's result is just each stream
moved along: a *shortcut*, with no recursion. Everything else is stepped as usual.

A pair stands for the union of its streams, whatever they hold. So a bad guess about which cells are
ships can cost time, but cannot change an answer. The one proof that is needed is in `lanes`.

    pairs      how a pair lies in the store, and the ordinary tree that it stands for
    filing     the base case, which sorts the cells of each new leaf into streams, by a guess
    lanes      proving that streams only move, and never meet
    moving     the result of a stream that only moves
    stepper    the recursion, with those added
    survey     whether a plain step is spending its time on such streams
    choice     changing over between this and plain Hashlife
"""
