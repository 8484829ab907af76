"""Fingerprints: digests of a value together with all the code and data that it refers to.

They are the keys of the result cache, and verify that a worker has the caller's code.
"""
