"""Finding where still lifes and oscillators can change a reaction, and recover.

A catalyst is *hit* in the first generation that differs from the reaction and the catalyst side by
side. It is *intact* while it has all its cells and no other touches them. It *recovers* if, soon
enough after each disturbance, it begins to be intact for `hold` generations in a row.

search      the public function, and its lazy sequence of results
plan        checking the arguments, and making a setup of them
candidates  `Catalyst`, and its forms: each orientation and phase
standard    the bundled catalysts
symmetries  the symmetries of a whole search
jobs        cutting a search into jobs, its progress, and its checkpoint
results     what it finds, and the last checks on that

The inner loops are compiled. Start with `tree`:

tree        the search over sets of placements, and why its pruning loses nothing
forms       the tables of the forms, and of the neighbourhoods that hit each
contacts    the placements that the reaction is about to hit
moments     a set's reaction at one time
judge       whether catalysts are intact, and whether a set of them is a solution
leaves      testing whole sets, first with a `probe` (window.h) or the `sieve` (slices.h)
"""
