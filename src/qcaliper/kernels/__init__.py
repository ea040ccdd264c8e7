"""Compiled linear algebra on batches of small Hermitian matrices."""
