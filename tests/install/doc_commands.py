"""Finds the command lines in README.md, docs/*.md and the help's examples that run hotlens."""

import re
import shlex
from dataclasses import dataclass

from installation import ROOT, commands, help_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
CALL = re.compile(r"(?:^|[|;&] *)(?:sudo |\w+=\S+ )*(?:\S*/)?hotlens (?=[a-z-])")


@dataclass(frozen=True)
class Line:
    page: str
    text: str
    is_mention: bool = False  # In a sentence, where it need not be complete.

    def __str__(self):
        return f"{self.page}: {self.text}"

    def calls(self):
        """The arguments of each hotlens in the pipeline."""
        for call in CALL.finditer(self.text):
            lexer = shlex.shlex(self.text[call.end() :], posix=True, punctuation_chars="|&;>")
            lexer.whitespace_split = True
            words = [*lexer, ";"]
            yield words[: next(index for index, word in enumerate(words) if word[:1] in "|&;>")]


def block_lines(text):
    """Of fenced and indented blocks, without prompts and comments, and with continuations."""
    blocks = FENCED.findall(text) + re.findall(r"^ {4}.*", FENCED.sub("", text), re.MULTILINE)
    joined = re.sub(r"(\\|(?<=\|))\n\s*", " ", "\n".join(blocks))
    return [re.sub(r"^\$ |\s+#.*", "", line.strip()) for line in joined.splitlines()]


def inline_code(text):
    spans = re.findall(r"`([^`]+)`", FENCED.sub("", text))
    return [" ".join(span.replace("\\|", "|").split()) for span in spans]


def help_examples(command):
    examples = help_of(command).partition("Examples:\n")[2].splitlines()
    return [line.strip().partition("  ")[0] for line in examples]


def command_lines():
    lines = [Line("--help", text) for command in commands() for text in help_examples(command)]

    for page in PAGES:
        text = page.read_text()
        lines += [Line(page.name, line) for line in block_lines(text)]
        lines += [Line(page.name, span, is_mention=True) for span in inline_code(text)]

    return [line for line in dict.fromkeys(lines) if CALL.search(line.text)]


def tabulated_options():
    """(page, option) for the long options in the first column of a table."""
    for page in PAGES:
        for cell in re.findall(r"^\| (`-.*?) \|", page.read_text(), re.MULTILINE):
            for option in re.findall(r"`(?:-\w,? ?)?(--[a-z][\w-]*)", cell):
                yield page.name, option
