# Completions of hotlens for fish.

function __hotlens_is --argument-names command
    set -l words (commandline -opc)
    test "$words[2]" = $command
end

# Prints the finished words of the command to record, and fails if the options have not ended yet.
# Takes the options that have a value.
function __hotlens_other_command
    set -l words (commandline -opc)[3..-1]

    while set -q words[1]
        if test "$words[1]" = --
            string escape -- $words[2..-1]
            return 0
        else if not string match -q -- '-*' $words[1]
            string escape -- $words
            return 0
        else if contains -- $words[1] $argv
            set -e words[1]
        end
        set -e words[1]
    end
    return 1
end

function __hotlens_complete_other
    set -l words (__hotlens_other_command $argv) (commandline -ct)
    string match -q -- '-*' "$words"; and return
    complete --do-complete="$words"
end

function __hotlens_folders
    __fish_complete_directories (commandline -ct | string replace -r -- '^-.*=' '')
end

complete -c hotlens -f
