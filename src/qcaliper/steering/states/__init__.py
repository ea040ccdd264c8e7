"""Whether a state is steerable. Inside this package the measuring party always comes first."""
