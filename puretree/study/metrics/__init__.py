"""The metrics of a study: built-in ones, scikit-learn scorers and user functions."""
