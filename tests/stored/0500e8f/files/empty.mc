[M2] (hashlife)
#R B3/S23
