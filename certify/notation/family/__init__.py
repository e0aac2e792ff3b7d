"""The thresholds and formulas of a family as text. Each is a proposal, which the kernel reads back."""
