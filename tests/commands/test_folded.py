"""Reading folded stacks, as people really have them."""

import gzip

import pytest
from random_stacks import as_folded, random_stacks

CLEAN = "main;parse file;wälk 3\nmain;emit 2\nmain;parse file;wälk 4\nmain 1\n"
STACKS = {("main", "parse file", "wälk"): 7, ("main", "emit"): 2, ("main",): 1}

SAME_STACKS = {
    "clean": CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "joined marks": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(True)),
    "utf-16 le": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "blank lines": ("\n\n" + CLEAN.replace("\n", "\n \n")).encode(),
    "comments": ("# samples 99\n// host 7\n" + CLEAN + "#main;old 5\n").encode(),
    "spaces": CLEAN.replace(";", " ; ").replace("\n", " \t\n  ").encode(),
    "tabs": CLEAN.replace(" 3", "\t3").replace(" 2", "   2").encode(),
    "floats": CLEAN.replace("\n", ".0\n").encode(),
    "zero counts": (CLEAN + "main;never 0\n").encode(),
}


@pytest.mark.parametrize("form", SAME_STACKS)
def test_the_way_of_saving_does_not_matter(work, form):
    (work / "stacks").write_bytes(SAME_STACKS[form])

    assert work.stacks("stacks") == STACKS
    assert work.hotlens("check", "-", input=SAME_STACKS[form], text=False).stderr == b""


@pytest.mark.parametrize(
    "name", ["JS:*scan /a b.js:1:2", "JS:^Lexer.scan a.js:1:2", "lex::scan::<u8>", "lex.scan[...]"]
)
def test_a_function_is_found_without_what_its_language_adds(work, name):
    (work / "stacks").write_text(f"main;{name} 2\nmain;JS:*rescan scan 1\n")

    assert work.stacks("stacks", "--focus", "scan") == {("main", name): 2}


def test_zeros_from_a_crash_are_not_a_name(work):
    (work / "stacks").write_text(f"{CLEAN}main;em\0\0it 5\n")

    assert work.stacks("stacks") == STACKS
    assert "stacks: line 5: " in work.hotlens("report", "stacks").stderr


def test_lines_that_cannot_be_read_are_reported_by_number(work):
    (work / "stacks").write_text(f"Samples: 10\n{CLEAN}\nmain;cut\nTotal 10\n")

    assert work.stacks("stacks") == STACKS
    assert (
        "stacks: lines 1, 7, 8: not `frame;frame COUNT`" in work.hotlens("report", "stacks").stderr
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a;b 1\na 1.5\n", "line 2: the count 1.5 is not a plain whole number"),
        (b"a;b 1,000\n", "line 1: the count 1,000"),
        (b"a;b 1.000\n", "line 1: the count 1.000"),
        (b"a;b 1\na -2\n", "line 2: the count -2"),
        (b"a;b 1 2\na;c 3 4\n", "end in two numbers"),
        (b"a 9223372036854775807\nb 1\n", "line 2: the counts add up to more"),
        (b"a 1\n" + b"x" * (2**20 + 1) + b" 1\n", "line 2: a name is longer"),
        ("a;b 1\n".encode("utf-16") + b"\x00\xd8", "at offset 14: not valid UTF-16"),
        ("a;b 1\n".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
        (b"Dear all,\nthe meeting is at 10\nin the usual room.\n", "not a recording"),
        (b"# nothing here\n", "not a recording"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_refused(work, content, cause):
    (work / "stacks").write_bytes(content)

    assert cause in work.hotlens("report", "stacks", status=1).stderr


def test_a_recursive_function_counts_once_in_each_sample(work):
    (work / "stacks").write_text("a;a 1\nb;b 1\na;b;a;b 6\na;b;a;c 2\n")

    rows = work.json("report", "stacks")["rows"]
    assert {row["name"]: row["total"][0]["samples"] for row in rows} == {"a": 9, "b": 9, "c": 2}


def test_counts_may_be_nanoseconds(work):
    (work / "stacks").write_text(f"a;b {10**15}\na 5\n")

    assert work.stacks("stacks") == {("a", "b"): 10**15, ("a",): 5}
    assert work.json("check", "stacks")["samples"] == 10**15 + 5


def test_sums_of_varying_periods_are_not_taken_for_samples(work):
    def write(name, hot):
        counts = {f"main;f{number}": 2_000_000 + number for number in range(30)}
        counts["main;hot"] = hot * 2_000_000
        (work / name).write_text("".join(f"{stack} {count}\n" for stack, count in counts.items()))

    for name, hot in (("before", 10), ("by_chance", 14), ("slower", 300)):
        write(name, hot)

    assert "in 40 samples" in work.hotlens("report", "before").stdout
    assert "taken for one sample, a guess" in work.hotlens("check", "before").stdout
    assert work.stacks("before")["main", "f7"] == 2_000_007
    work.hotlens("diff", "before", "by_chance", "--fail-above", 1)
    work.hotlens("diff", "before", "slower", "--fail-above", 1, status=3)


def test_a_few_large_counts_are_still_samples(work):
    (work / "stacks").write_text("a;b 600001\na;c 700000\na 90000\n")

    assert "in 1,390,001 samples" in work.hotlens("report", "stacks").stdout


def test_names_are_demangled_at_any_length(work):
    path = "".join(f"9module{number:03}" for number in range(200))
    names = {
        "_RNvNtCs1234_7mycrate6engine3hot": "mycrate::engine::hot",
        "_ZN3app3hot17h0123456789abcdefE": "app::hot",
        "_ZN12_GLOBAL__N_14spinEv": "(anonymous namespace)::spin",
        f"_R{'Nt' * 200}Cs1_1c{path}": "::".join(["c", *(f"module{n:03}" for n in range(200))]),
        "_Rubbish": "_Rubbish",
    }
    (work / "stacks").write_text("".join(f"{name} 1\n" for name in names))

    assert work.stacks("stacks").frames() == set(names.values())


def test_the_marks_of_incomplete_stacks_are_read_back(work):
    (work / "stacks").write_text("[incomplete: no frame pointer];a 3\na;libc.so.6+0x1f 1\n")

    check = work.json("check", "stacks")
    assert check["incomplete"] == {"no frame pointer": 3}
    assert "java" not in check["incomplete_details"][0]["fix"]
    assert [entry["samples"] for entry in check["unnamed"]] == [1]


@pytest.mark.parametrize("command", ["annotate", "regions"])
def test_commands_that_need_code_say_that_there_is_none(work, command):
    (work / "stacks").write_text(CLEAN)

    done = work.hotlens(command, "stacks", status=None)
    assert "holds none of its machine code" in done.stdout + done.stderr


@pytest.mark.parametrize("seed", range(20))
def test_any_stacks_come_out_as_they_went_in(work, seed):
    stacks = random_stacks(seed)

    assert work.stacks("-", input=as_folded(stacks)) == stacks
