"""A candidate's *split id*: one integer that tells it from the others of its column and node.

Ids sort in the order that ``ties`` refers to. Each packs two things. One is the branch that the
candidate assigns to missing values, or ``ALL_BRANCHES`` if it assigns none. The other is an index:

    threshold, sorted column    its position
    threshold, binned column    the bins on either side, from ``encode_bin_pair``
    one level against the rest  that level's index among those present
    subset                      a bit for each bucket in the second branch
    subset of many levels       the length of a prefix of the level order
    multiway                    unused
    present against missing     PRESENCE_INDEX

A subset treats missing values as one more bucket, so its id assigns them no branch.
"""

from ..._utils.jit import inlined

PRESENCE_INDEX = 2**32  # above every other index

_BRANCH_BITS = 16  # enough for MAX_BRANCHES
_BIN_BITS = 8


@inlined
def encode_split_id(index: int, missing_branch: int) -> int:
    return (index << _BRANCH_BITS) + (missing_branch + 1)


@inlined
def decode_split_id(split_id: int) -> tuple[int, int]:
    return split_id >> _BRANCH_BITS, (split_id & (2**_BRANCH_BITS - 1)) - 1


@inlined
def encode_bin_pair(lower_bin: int, upper_bin: int) -> int:
    return (lower_bin << _BIN_BITS) + upper_bin


@inlined
def decode_bin_pair(index: int) -> tuple[int, int]:
    return index >> _BIN_BITS, index & (2**_BIN_BITS - 1)
