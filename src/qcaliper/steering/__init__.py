"""EPR steering of assemblages and of states."""
