"""Measurements. Run one from the root of the project: `.venv/bin/python -m benchmarks.solver`."""
