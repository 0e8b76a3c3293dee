# shellcheck shell=bash
# Reads the commands, options and choices from --help, so it cannot fall behind the program.

_nbmilter() {
  local program=$1 word=$2 previous=$3 words=
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help | sed -nE '/^Subcommands:/,$ s/^  ([a-z-]+) .*/\1/p')"
  else
    local help
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
      words=$(sed -nE 's/^  (-h,)?(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ $help =~ $'\n  '"$previous"\ [^\ ]*\{([^}]*)\} ]]; then
      words=${BASH_REMATCH[1]//,/ }
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _nbmilter nbmilter
