#compdef hotlens

# One that ends in a colon, as `label:` does, is followed by more text.
_hotlens_choices() {
  local expl result=1
  _wanted values expl value compadd -- ${@:#*:} && result=0
  _wanted values expl value compadd -S '' -- ${(M)@:#*:} && result=0
  return result
}

# _pids would offer only those of this terminal.
_hotlens_processes() {
  local -a processes=(${(f)"$(ps -A -o pid=,comm= | sed -E 's/^ *([0-9]+) +/\1:/')"})
  _describe process processes
}

_hotlens_events() {
  compadd "$@" -- ${(f)"$(_hotlens_list_events)"}
}

_hotlens_arguments() {
  (($+functions[_hotlens-$words[1]])) && _hotlens-$words[1]
}
