"""Finding a published criterion by name, and the name of a criterion."""

import pytest

import puretree as pt
from puretree.criteria import named
from puretree.criteria.registry import find_catalogue_name


@pytest.mark.parametrize(
    "text", ["tsallis(q=1.5)", "tsallis:1.5", "Tsallis(1.5)", " tsallis:q=1.5 ", "pt.tsallis(1.5)"]
)
def test_named_accepts_each_parameter_syntax(text):
    assert named(text) == pt.tsallis(q=1.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gain ration", "Did you mean gain_ratio"),
        ("", "Use entropy, gini"),
        ("tsallis", r"as in 'tsallis\(q=1.5\)'"),
        ("tsallis(alpha=2)", "needs its parameters"),
        ("tsallis(q=2", "needs its parameters"),
        ("tsallis(q=print(1))", "needs its parameters"),
        ("tsallis(1)(2)", "needs its parameters"),
        ("tsallis:-1", "q must be a finite number > 0; got -1"),
        ("renyi:'a'", "alpha must be a finite number > 0; got 'a'"),
        ("gini(", "has no parameters"),
        ("gain(" * 2000 + "gini" + ")" * 2000, "Unknown criterion"),
        ("off_centred_entropy:[0.2,0.3,0.5]", "use asymmetric_entropy"),
        ("gini:2", "has no parameters"),
        ("asymmetric_entropy:[0.2,0.2]", "summing to 1"),
        ("off_centred_entropy:1", "between 0 and 1"),
        ("cost_gini:[[1,1],[1,0]]", "0 on the diagonal"),
        ("cost_gini:[[0,1],[1]]", "costs must be a number or an array of numbers"),
        ("chaid_bonferroni:1", "categories must be an integer >= 2 and <= 100,000; got 1"),
    ],
    ids=lambda value: value[:40],
)
def test_named_rejects_invalid_text_with_remedy(text, message):
    with pytest.raises(ValueError, match=message):
        named(text)


def test_named_does_not_report_parameter_as_keyword_argument():
    """The command would print it as a flag, and has an unrelated --alpha."""
    with pytest.raises(pt.InputError) as caught:
        named("renyi:-1")
    assert "alpha must be" in caught.value.format_message(lambda argument: "FLAG")


def test_named_rejects_non_string():
    with pytest.raises(TypeError, match="text must be a str; got gini"):
        named(pt.gini)


def test_find_catalogue_name_requires_published_function():
    assert find_catalogue_name(pt.gain(pt.tsallis(3))) == "tsallis(q=3)"
    assert find_catalogue_name(pt.ratio(pt.gini)) == "ratio(gini)"
    assert find_catalogue_name(pt.gain(pt.impurity(lambda p: p[..., 0], name="gini"))) is None
    assert find_catalogue_name(pt.gain(lambda p: p[..., 0])) is None
