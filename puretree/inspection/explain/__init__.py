"""The calculation behind the split of one node."""
