[M2] (hashlife)
#Count of nodes: 17
#R Wind
#CLL state-numbering golly
#@ @RULE Wind
#@ @TREE
#@ num_states=3
#@ num_neighbors=4
#@ num_nodes=11
#@ 1 0 0 0
#@ 2 0 0 0
#@ 3 1 1 1
#@ 1 1 1 1
#@ 2 3 3 3
#@ 3 4 4 4
#@ 1 2 2 2
#@ 2 6 6 6
#@ 3 7 7 7
#@ 4 2 5 8
#@ 5 9 9 9
1 0 0 0 1
2 0 0 1 0
3 0 0 2 0
4 0 0 3 0
5 0 0 4 0
1 1 1 0 0
1 0 1 0 0
1 1 0 0 0
2 6 7 8 0
1 0 1 1 1
2 10 0 7 0
2 8 6 0 0
2 6 0 0 0
3 9 11 12 13
4 14 0 0 0
5 15 0 0 0
6 0 5 0 16
