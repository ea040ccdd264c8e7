"""W1 between a gate and a channel, in the worst case over inputs.

Everything here speaks of the *error*: the channel that, applied after the gate, gives the other.
"""
