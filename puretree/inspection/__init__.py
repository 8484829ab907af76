"""Inspection of a search or a tree: candidates, tied trees, audit, explanation and importance."""
