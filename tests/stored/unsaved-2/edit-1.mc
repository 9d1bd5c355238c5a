[M2] (hashlife)
#Count of nodes: 15
#R B3/S23
#N Glider
#O Richard K. Guy
#C The smallest spaceship: one cell diagonally every 4 generations.
$$$$$$$.......*$
$$$$$$$*$
4 0 0 1 2
5 0 0 0 3
$$$$$$$.*$
4 0 0 5 0
5 0 0 6 0
.......*$
*$
4 8 9 0 0
5 0 10 0 0
..*$***$
4 12 0 0 0
5 13 0 0 0
6 4 7 11 14
