"""Symmetries of a dictionary, as signed permutations of its atoms. Only the rules that use them load this package."""
