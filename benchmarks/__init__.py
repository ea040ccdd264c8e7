"""Side-by-side timings. Run them as modules, such as `python -m benchmarks.w1`."""
