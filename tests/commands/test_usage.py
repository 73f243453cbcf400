"""Exit statuses and messages for what a user can get wrong."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "--by", "colour"], "--by"),
        (["report", "--jobs", "0"], "--jobs"),
        (["report", "--time", "3s..1s"], "START..END"),
        (["report", "--cpu", "two"], "numbers and ranges"),
        (["report", "--tree", "top-down", "--by", "thread"], "--tree goes with"),
        (["frobnicate"], "frobnicate"),
        ([], "Usage:"),
    ],
)
def test_wrong_usage_exits_with_2(work, arguments, message):
    done = work.hotlens(*arguments, status=2)

    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("command", ["report", "check", "export"])
def test_help_has_examples(work, command):
    assert f"Examples:\n  hotlens {command}" in work.hotlens(command, "--help").stdout


def test_a_missing_file_is_named(work):
    assert "gone.data: cannot open it" in work.hotlens("report", "gone.data", status=1).stderr
