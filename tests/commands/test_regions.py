"""The hot regions of a whole profile."""

import re

import pytest
from listings import (
    FOLD_LEAF,
    address_of,
    disassembly_of,
    extent_of,
    return_address_of,
    write_samples,
)


@pytest.fixture(scope="module")
def addresses(shared_work):
    """Those of interpret(), which has 90% of the samples near its start and 5% at its end."""
    shared_work.shell("gcc -O0 -g shapes.c -o app")
    listing = list(disassembly_of(shared_work / "app", "interpret"))
    next_function = extent_of(shared_work / "app", "second_user")[0]
    write_samples(shared_work, *[listing[2]] * 10, *[listing[4]] * 8, listing[-1], next_function)
    return listing


def test_near_addresses_of_one_function_form_a_region(shared_work, addresses):
    report = shared_work.json("regions")
    top, *others = report["regions"]

    assert report["samples"] == 20
    assert (top["name"], top["kind"], top["share"]) == ("interpret", "native", 0.9)
    assert (top["start"], top["end"]) == (addresses[2], addresses[5])
    assert [row["self"] for row in top["instructions"]] == [10, 0, 8]
    assert [(r["name"], r["instructions"]) for r in others] == [
        ("interpret", []),
        ("second_user", []),
    ]


def test_each_default_is_an_option(shared_work, addresses):
    def regions(*options):
        return shared_work.json("regions", *options)["regions"]

    assert len(regions("--merge-distance", 0)) == 4
    assert len(regions("--merge-distance", 10000)) == 2
    assert all(region["instructions"] for region in regions("--min-percent", 5))

    def shown(*options):
        text = shared_work.hotlens("regions", *options).stdout
        return [address for address in addresses if f" {address:x} " in text]

    assert shown() == addresses[:15]
    assert shown("--context", 1) == addresses[1:6]
    assert shown("--max-lines", 14) == []
    assert "and 2 more" in shared_work.hotlens("regions", "--limit", 1).stdout
    assert "no region has 95%" in shared_work.hotlens("regions", "--min-percent", 95).stdout


@pytest.mark.usefixtures("addresses")
def test_the_tables_follow_the_code(shared_work):
    text = shared_work.hotlens("regions").stdout

    assert re.search(
        r"Region 1: 90\.0% in interpret.*Hottest regions.*90\.0% +18 +interpret"
        r".*Hottest functions.*95\.0% +19 +interpret.*Kinds of code.*100\.0% +20 +native",
        text,
        re.DOTALL,
    )


def test_a_folded_callee_counts_for_its_call(work):
    work.shell("gcc -O2 -g shapes.c -o app")
    call, back = (
        address_of(work / "app", "nested", "call"),
        return_address_of(work / "app", "nested", "leaf"),
    )
    write_samples(work, (extent_of(work / "app", "leaf")[0], back))

    (region,) = work.json("regions", *FOLD_LEAF)["regions"]

    assert (region["start"], region["end"], region["instructions"][0]["self"]) == (call, back, 1)


def test_every_sample_of_a_real_recording_is_in_a_region(work):
    work.shell("gcc -O2 -g sort_many.c -o app")
    work.perf_record()

    report = work.json("regions", "--min-percent", 0)

    assert sum(region["self"] for region in report["regions"]) == work.stacks().total()
    assert {region["module"] for region in report["regions"]} >= {"app", "libc.so.6"}
    for region in report["regions"]:
        assert sum(row["self"] for row in region["instructions"]) == region["self"]
        assert all(region["start"] <= r["address"] < region["end"] for r in region["instructions"])
