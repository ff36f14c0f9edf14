"""Handed in under the wrong name."""
