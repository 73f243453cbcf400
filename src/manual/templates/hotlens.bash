# Completions of hotlens for bash, with bash-completion.
# shellcheck shell=bash

# Takes a kind of value, or `words` and the choices.
_hotlens_offer() {
  local done_part=

  case ${1:-} in
    file) _filedir ;;
    folder) _filedir -d ;;
    process) _pids ;;
    words) mapfile -t COMPREPLY < <(compgen -W "${*:2}" -- "$cur") ;;
    event)
      [[ $cur != *,* ]] || done_part=${cur%,*},
      mapfile -t COMPREPLY < <(compgen -P "$done_part" -W "$(_hotlens_events)" -- "${cur##*,}")
      ;;
  esac

  # `label:` wants a key.
  [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace
}

# Prints where the command to record begins, if that is at or before the cursor.
_hotlens_find_command() {
  local index

  for ((index = 2; index <= cword; index++)); do
    if [[ ${words[index]} == -- ]] && ((index < cword)); then
      echo $((index + 1))
      return
    elif [[ ${words[index]} != -* ]]; then
      echo "$index"
      return
    elif [[ ${options[${words[index]}]:-} ]]; then
      index=$((index + 1))
    fi
  done
}

# bash splits words at = and : too, so its index of a word may be higher than ours.
_hotlens_complete_command() {
  local IFS='' offset=0 before
  before=${words[*]:0:$1}

  while [[ ${COMP_WORDS[*]:0:offset} != "$before" ]] && ((offset < COMP_CWORD)); do
    offset=$((offset + 1))
  done

  IFS=$' \t\n'
  _command_offset "$offset"
}

_hotlens() {
  # shellcheck disable=SC2034
  local cur prev words cword split arguments='' start=''
  local -A options=()
  _init_completion -s -n : || return

  if ((cword == 1)); then _hotlens_grammar ''; else _hotlens_grammar "${words[1]}"; fi
  [[ $arguments != command ]] || start=$(_hotlens_find_command)

  # shellcheck disable=SC2086
  if [[ $start ]]; then
    _hotlens_complete_command "$start"
  elif [[ $prev == -* && ${options[$prev]:-} ]]; then
    _hotlens_offer ${options[$prev]}
  elif [[ $cur == -* ]]; then
    _hotlens_offer words "${!options[@]}"
  else
    _hotlens_offer $arguments
  fi
}

complete -F _hotlens hotlens
