"""Trusted for `--require`, `--against` and "none exists": statements, and what proves or refutes them."""
