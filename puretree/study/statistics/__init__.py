"""Significance tests, and their application to a study."""
