"""The published experiments. Each module has a `run` that returns a report."""
