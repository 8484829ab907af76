"""The arrays in which a tree is stored, and their conversion from and to ``Leaf`` and ``Fork``."""
