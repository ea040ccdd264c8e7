"""The input boundary, and states, ensembles and the standard quantities."""
