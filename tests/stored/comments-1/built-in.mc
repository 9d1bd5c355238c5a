[M2] (hashlife)
#Count of nodes: 6
#R WireWorld
#CLL state-numbering golly
#Built-in rule
1 0 0 1 1
2 0 0 1 0
3 0 0 2 0
4 0 0 3 0
5 0 0 4 0
6 0 5 0 0
