"""The classic algorithms, assembled from ``grow`` and the pruning passes."""
