"""A split id decodes to its parts, and sorts as they do."""

from hypothesis import given
from hypothesis import strategies as st

from puretree._utils.limits import MAX_BRANCHES, MAX_ROWS
from puretree.builder.splitter import split_id
from puretree.splits import ALL_BRANCHES

# Only kernels can call the compiled functions.
encode_split_id = split_id.encode_split_id.py_func
decode_split_id = split_id.decode_split_id.py_func

INDICES = st.integers(0, MAX_ROWS) | st.just(split_id.PRESENCE_INDEX)
PARTS = st.tuples(INDICES, st.integers(ALL_BRANCHES, MAX_BRANCHES - 1))


@given(PARTS, PARTS)
def test_split_id_preserves_parts_and_their_order(first, second):
    assert decode_split_id(encode_split_id(*first)) == first
    assert (encode_split_id(*first) < encode_split_id(*second)) == (first < second)
    assert 0 <= encode_split_id(*first) < 2**63
