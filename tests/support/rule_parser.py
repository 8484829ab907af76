"""Parse and evaluate the text of ``pt.to_rules``, for columns named x0, x1, ..."""

import math
import re


def evaluate_clause(clause, row):
    """The fraction of a row that passes a printed clause."""
    name = re.search(r"x\d+", clause)[0]
    value = row[name]
    fraction = 0.0
    for alternative in (clause[1:-1] if clause.startswith("(") else clause).split(" or "):
        test, percent = re.fullmatch(r"(.*?)(?: \((.*)%\))?", alternative).groups()
        if test.endswith("missing"):
            passes = value is None
        elif value is None or test.endswith("is present"):
            passes = value is not None
        else:
            expression = re.sub(r"v\d+", r"'\g<0>'", test.replace(" = ", " == "))
            passes = eval(expression, {name: value, "inf": math.inf})
        fraction += passes * float(percent or 100) / 100
    return fraction


def evaluate_rules(rules, row):
    """For each rule, the fraction of a row that passes it, and its prediction."""
    for rule in rules.splitlines():
        premise, prediction = re.match(r"if (.*) then \S+ = (\S+)", rule).groups()
        clauses = [] if premise == "true" else premise.split(" and ")
        yield math.prod(evaluate_clause(clause, row) for clause in clauses), prediction


def list_matching_predictions(rules, values):
    """For each value of x0, the predictions of all rules that it passes."""
    return [
        [prediction for fraction, prediction in evaluate_rules(rules, {"x0": value}) if fraction]
        for value in values
    ]
