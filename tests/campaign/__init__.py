"""Seeded random campaigns that try to make the product state something false. See docs/soundness.md."""
