"""Labelled data of any size, made on any executor and stored as shards."""
