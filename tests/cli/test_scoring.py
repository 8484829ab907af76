"""The training, test and cross-validation scores that the command prints."""

import pytest
from command_line import run_command, write_file


def test_score_counts_unknown_class_as_error_and_skips_missing_target():
    write_file("test.csv", "grams,colour,fruit\n1,red,apple\n999,red,apple\n999,red,fig\n1,red,\n")
    assert (
        "Test: accuracy 0.3333 (1 of 3 rows)"
        in run_command("grow fruit.csv --test test.csv").stdout
    )


def test_score_of_regression_is_root_mean_squared_error():
    write_file("test.csv", "rooms,price\n1,2.5\n4,11.5\n2,\n")
    assert (
        "Test: root mean squared error 5 (2 rows)"
        in run_command("grow price.csv --test test.csv").stdout
    )


def test_cross_validation_predicts_only_held_out_rows():
    write_file("noise.csv", "x,y\n" + "".join(f"{n},{'ab'[n % 2]}\n" for n in range(8)))
    assert run_command("grow noise.csv --cv 8").stdout.splitlines()[-2:] == [
        "Training: accuracy 1.0000 (8 of 8 rows)",
        "8-fold cross-validation: accuracy 0.0000 (0 of 8 rows)",
    ]


@pytest.mark.parametrize("command", ["grow --cv 4 --algorithm cart --alpha cv", "compare"])
def test_frequency_weights_give_output_of_repeated_rows(command):
    rows = [("0,a", 30), ("0,b", 9), ("1,a", 7), ("1,b", 25)]
    write_file("data.csv", "x,y\n" + "".join(f"{row}\n" * count for row, count in rows))
    expected = run_command(f"{command} data.csv").stdout.split("seconds")[0]
    write_file("data.csv", "x,y,n\n" + "".join(f"{row},{count}\n" for row, count in rows))
    assert run_command(f"{command} data.csv --weights n --weight-kind frequency").stdout.startswith(
        expected
    )
    assert (
        "--weight-kind frequency"
        in run_command(f"{command} data.csv --weights n", exit_code=1).stderr
    )


def test_groups_flag_keeps_copies_in_one_fold():
    write_file("data.csv", "id,x,y\n" + "".join(f"p{n},{n},{'ab'[n % 2]}\n" * 3 for n in range(8)))
    assert (
        "cross-validation: accuracy 0.0000"
        in run_command("grow data.csv --groups id --cv 8").stdout
    )
    assert (
        "--cv must be at most 8, the number of groups of the data; got 9"
        in run_command("grow data.csv --groups id --cv 9", exit_code=1).stderr
    )
    assert (
        "--folds must be at most 8, the number of groups"
        in run_command("compare data.csv --groups 0", exit_code=1).stderr
    )
