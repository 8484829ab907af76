"""Routing rows through a tree.

A row that goes down every branch of a fork, because its value is missing and the split has
``missing=None``, is a *fractional instance*: each child gets its *branch fraction* of the row.
"""
