[M2] (hashlife)
#Count of nodes: 7
#R B3/S23
#N Glider
#O Richard K. Guy
#C The smallest spaceship: one cell diagonally every 4 generations.
$$$$$$$.*$
4 0 0 1 0
5 0 0 2 0
..*$***$
4 4 0 0 0
5 5 0 0 0
6 0 3 0 6
