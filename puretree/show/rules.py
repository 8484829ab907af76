"""A tree as a list of rules."""

from ..nodes import Fork, Node
from ..tree import Tree
from .conditions import PathConditions, format_premise, merge_condition
from .formatting import format_label
from .node_text import NodeFormatter, make_branch_conditions


def to_rules(tree: Tree) -> str:
    """Export a rule for each leaf: its conditions, merged by column, and its prediction.

    Examples:
        >>> print(pt.to_rules(pt.grow(pt.dataset({"age": [1, 4, 6, 9, None]}, list("abbcc")))))
        if age <= 2.5 then y = a  [gini 0, weight 1; a: 1]
        if 2.5 < age <= 7.5 then y = b  [gini 0, weight 2; b: 2]
        if (age > 7.5 or missing) then y = c  [gini 0, weight 2; c: 2]
    """
    formatter = NodeFormatter.from_tree(tree)
    target = format_label(tree.schema.target)
    rules = []
    # Only pending nodes hold conditions, so a deep tree does not keep a copy for each ancestor.
    stack: list[tuple[Node, PathConditions]] = [(tree.root, {})]
    while stack:
        node, path_conditions = stack.pop()
        if isinstance(node, Fork):
            child_conditions = [
                merge_condition(path_conditions, condition)
                for condition in make_branch_conditions(node, tree.schema)
            ]
            stack += zip(node.children[::-1], child_conditions[::-1], strict=True)
        else:
            conclusion = f"{target} = {formatter.format_prediction(node)}"
            summary = formatter.format_summary(node, include_mean=False)
            rules.append(f"if {format_premise(path_conditions)} then {conclusion}  {summary}")
    return "\n".join(rules)
