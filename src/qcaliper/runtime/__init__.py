"""Limits, threads and progress: what every long computation needs."""
