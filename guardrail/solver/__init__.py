"""Formulas go in, and plain data comes out. Only smt.py imports z3, and only when it is needed."""
