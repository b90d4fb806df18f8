"""Data sets, the grid of models to fit on them, and the run folders that result."""
