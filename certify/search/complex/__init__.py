"""The search for evidence about complex dictionaries, where it differs from that for real ones."""
