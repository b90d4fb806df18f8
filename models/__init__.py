"""Keras models, their targets, training and export. Needs the `train` extra."""
