"""Escaping in the output formats."""

import csv
import io
import json

from studies import (
    make_comparison,
    make_noisy_scores,
)

SPECIAL_NAMES = ["=a|b", "<b>&$x$_%", "熵 'q'"]


def test_names_are_escaped_in_every_format():
    study = make_comparison(make_noisy_scores(2, [0, 0, 9]), SPECIAL_NAMES)
    rows = list(csv.DictReader(io.StringIO(study.to_csv())))
    assert [row["criterion"] for row in rows[:3]] == ["'=a|b", *SPECIAL_NAMES[1:]]
    assert float(rows[0]["m"]) == study.records()[0]["m"]
    assert json.loads(study.to_json())["records"] == study.records()
    assert r"| =a\|b | \<b\>\&\$x\$\_% |" in study.to_markdown()
    assert r"=a\textbar{}b & \textless{}b\textgreater{}\&\$x\$\_\% &" in study.to_latex()
    assert study.to_markdown().count("**") == 2 * study.to_latex().count("textbf") == 6
