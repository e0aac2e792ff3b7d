"""The search for small examples."""
