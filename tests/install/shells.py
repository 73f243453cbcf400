"""Asks real shells what they offer at the end of a line. bash and zsh get a real Tab."""

import os
import pty
import re
import select
import subprocess

END = "<end>"

# Tab runs the completion, which the wrapper reports and discards. Ctrl-T marks the end.
BASH_SETUP = r"""
source /usr/share/bash-completion/bash_completion
_completion_loader hotlens
report() { _hotlens "$@"; printf '<offer>%s</offer>' "${COMPREPLY[@]}"; COMPREPLY=(); }
complete -F report hotlens
bind -x '"\C-t": echo "<e"nd">"'
"""

ZSH_SETUP = r"""
fpath=($PREFIX/share/zsh/site-functions $fpath)
autoload -U compinit && compinit -u -D
compadd() {
  local -a found
  if [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]]; then builtin compadd "$@"; return; fi
  builtin compadd -O found "$@"
  printf '<offer>%s</offer>' $found
  builtin compadd "$@"
}
unsetopt auto_list
mark() { echo "<e"nd">" }
zle -N mark && bindkey -e && bindkey '^T' mark
"""


class TerminalShell:
    def __init__(self, work, command, environment):
        self.terminal, inner = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            cwd=work.path,
            env=work.environment | {"TERM": "vt100", "PS1": "ready> "} | environment,
            **dict.fromkeys(["stdin", "stdout", "stderr"], inner),
        )
        os.close(inner)
        self.read_until("ready> ")

    def read_until(self, mark):
        text = ""
        while mark not in text:
            assert select.select([self.terminal], [], [], 60)[0], text
            text += os.read(self.terminal, 1 << 16).decode(errors="replace")
        return text

    def offers(self, line):
        os.write(self.terminal, f"\x15{line}\t\x14".encode())
        return set(re.findall("<offer>(.+?)</offer>", self.read_until(END).replace("><", ">\n<")))

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


def start_bash(work, prefix):
    (work / "home/bashrc").write_text(BASH_SETUP + "PS1='ready> '")
    command = ["bash", "--rcfile", "home/bashrc", "-i"]
    return TerminalShell(work, command, {"XDG_DATA_DIRS": f"{prefix}/share:/usr/share"})


def start_zsh(work, prefix):
    (work / "home/.zshrc").write_text(ZSH_SETUP + "PS1='ready> '")
    return TerminalShell(work, ["zsh", "--no-globalrcs", "-i"], {"PREFIX": str(prefix)})


class Fish:
    def __init__(self, work, prefix):
        self.work = work
        self.environment = {"XDG_DATA_DIRS": f"{prefix}/share"}

    def offers(self, line):
        done = self.work.run("fish", "-c", "complete -C $argv[1]", line, env=self.environment)

        assert done.stderr == ""
        return {row.partition("\t")[0] for row in done.stdout.splitlines()}

    def close(self):
        pass
