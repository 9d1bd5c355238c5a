"""Hashlife on several threads, which share one store.

stepper  the recursion, with work stealing added
shares   how threads add squares to one arena without a lock
"""
