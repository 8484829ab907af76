"""Finding the best split of every node of a frontier.

``search`` drives the loop: ``batches`` has the ``scan`` kernel fill a batch with candidates,
``scoring`` calls the criterion on it, and ``selection`` keeps the best. ``hook_search`` does the
same through the user's ``propose`` and ``select``.
"""
