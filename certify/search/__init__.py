"""Untrusted: floating point, pycddlib and heuristics, which propose evidence to the kernel."""
