"""Helpers that are not particular to one part of the package."""
