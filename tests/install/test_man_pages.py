"""The installed man pages, as `man` shows them."""

import re

import pytest
from installation import commands, help_of, options_of


def shown(work, *page):
    """`man` finds the pages through PATH."""
    locale = {"LC_ALL": "C.UTF-8", "MANWIDTH": "80", "MANROFFSEQ": ""}
    done = work.run("man", "--warnings=w", *page, env=locale)

    assert done.stderr == ""
    return done.stdout


def test_the_first_page_leads_to_every_command(work):
    assert re.findall(r"hotlens-(\w+)\(1\)", shown(work, "hotlens")) == commands()


@pytest.mark.parametrize("command", commands())
def test_a_page_has_all_options_and_examples_ready_to_paste(work, command):
    page = " ".join(shown(work, "hotlens", command).split())
    examples = help_of(command).partition("Examples:\n")[2].strip().splitlines()

    assert options_of(command) <= set(re.findall(r"[\w-]+", page))
    assert examples
    assert [line for line in examples if " ".join(line.split()) not in page] == []


def test_apropos_can_index_the_pages(work, prefix):
    index = work.run("lexgrog", *prefix.glob("share/man/man1/*")).stdout

    assert '"hotlens-record - Profile a command' in index
