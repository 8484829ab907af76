"""Seeded random data sets with many exact ties, and the options to grow a tree on each."""

from random import Random

from attrs import frozen


@frozen
class Column:
    """Integers: a numeric column's values, or a nominal column's codes below ``level_count``."""

    values: tuple[int, ...]
    level_count: int | None


@frozen
class Problem:
    columns: tuple[Column, ...]
    labels: tuple[int, ...]
    weights: tuple[int, ...]
    class_count: int
    branching: str
    max_depth: int | None
    min_leaf: int | None
    ties: str


def generate_problem(seed: str, *, is_large: bool) -> Problem:
    """Small problems have the most ties. Only large ones exercise the block bound."""
    random = Random(seed)
    row_count = random.randint(260, 520) if is_large else random.randint(4, 30)
    class_count = random.choice([2, 2, 3, 4])
    labels = _generate_labels(random, row_count, class_count)
    columns = [_generate_column(random, row_count)]
    for _ in range(random.randint(0, 3)):
        if random.random() < 0.7:
            columns.append(_generate_column(random, row_count))
        else:
            columns.append(_duplicate_column(random, random.choice(columns)))
    max_weight = random.choice([1, 1, 1, 3])
    return Problem(
        columns=tuple(columns),
        labels=labels,
        weights=tuple(random.randint(1, max_weight) for _ in range(row_count)),
        class_count=class_count,
        branching=random.choice(["subset", "one-vs-rest", "multiway"]),
        max_depth=random.choice([2, 3, 4] if is_large else [None, None, None, None, 1, 2, 3]),
        min_leaf=random.choice([None, None, None, 2, 3, 5]),
        ties=random.choice(["first", "last"]),
    )


def _generate_labels(random: Random, row_count: int, class_count: int) -> tuple[int, ...]:
    """Labels in runs, which an ascending column preserves. In a palindrome, thresholds tie."""
    max_run_length = random.choice([1, 1, 3, row_count // 4])
    labels: list[int] = []
    while len(labels) < row_count:
        labels += [random.randrange(class_count)] * random.randint(1, max_run_length)
    if random.random() < 0.25:
        return tuple(labels[min(row, row_count - 1 - row)] for row in range(row_count))
    return tuple(labels[:row_count])


def _generate_column(random: Random, row_count: int) -> Column:
    kind = random.choice(["nominal", "few values", "many values", "ascending"])
    if kind == "nominal":
        level_count = random.randint(2, 7)
        return Column(tuple(random.randrange(level_count) for _ in range(row_count)), level_count)
    if kind == "ascending":
        repeat_count = random.choice([1, 1, 2, 3])
        return Column(tuple(row // repeat_count for row in range(row_count)), None)
    limit = random.randint(1, 3) if kind == "few values" else row_count
    return Column(tuple(random.randint(-limit, limit) for _ in range(row_count)), None)


def _duplicate_column(random: Random, column: Column) -> Column:
    """A column with the same partitions, which tie. Reversing it changes the summation order."""
    if random.random() < 0.3:
        return column
    max_code = (column.level_count or 1) - 1
    return Column(tuple(max_code - value for value in column.values), column.level_count)
