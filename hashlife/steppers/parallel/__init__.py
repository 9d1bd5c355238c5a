"""Hashlife on several threads, which share one store.

stepper   the recursion, with work stealing added
shares    how threads add squares to one arena without a lock
preparer  a second thread's job when there are too few jobs to share
"""
