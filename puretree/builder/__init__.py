"""The fast builder. It grows the tree that ``puretree.reference`` defines, one depth at a time.

scikit-learn's builder visits one node at a time and calls a compiled criterion for each threshold.
Here the criterion is a NumPy function, so the loops are turned inside out: Numba kernels write the
statistics of the candidates of *all* nodes of a depth into a batch, and Python calls the criterion
once for each batch. Kernels never call the criterion, and write only to arrays that they are given.

Terms:

- *level*: a category of a nominal column, and never a layer of the tree; that is a *depth*.
- *frontier*: the nodes of one depth.
- *sample*: a row in a node. Under ``missing="fractional"`` a row that lacks the value of a split
  becomes a *fractional instance* in every child, so one row may be several samples of a frontier.
- *branch*: an outcome of a split. A *child* is a branch that has samples.
- *sums*: the node statistics of some samples, such as class counts; ``width`` is their length.
- *table*: the sums of each branch of a candidate split.
- *binned column*: a column with few distinct values, stored as one byte for each row. Every value
  has its own bin, so nothing is approximated. Any other is a *sorted column*. A column's *slot* is
  its index among those of its kind.
- *position*: an index into a node's samples in the order of a sorted column. The threshold at
  position k has k samples on its left.
- *bucket*: the samples between two adjacent candidates: one bin, or a run of positions.
- *scan*: a request to enumerate the candidates of some columns at one node. Those of one column
  are a *candidate range* of the batch.
- *bound*: an argument that some candidates cannot be the best, so that they need no score. Those
  that a bound fails to rule out are scanned again in another *round*.

The modules, in an order for reading, beside their counterparts in scikit-learn:

    TreeBuilder   grow, options, context, frontier
    (structs)     records, features, sorted_order, buffers, workspace, tuning
    Criterion     statistics/, exact_sum: the accumulation only, as the formula is the user's
    Splitter      splitter/, from ``search`` down to ``scan``; tie_breaking, hooks, local_search
    (none)        bounds/
    Partitioner   binning, presort, partitioner
    Tree          assembly, split_scores, leaf_fitting

``ranking`` and ``shared_presort`` are entry points for inspection and for studies.
"""
