"""Mutation testing of the trusted code. See docs/mutation-testing.md."""
