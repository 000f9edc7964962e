# shellcheck shell=bash
# Asks the program for its commands, options and their values, so that it is never out of date.
_epipole() {
  local program=${1/#\~\//$HOME/} word=$2 before=$3 given table words at=$((COMP_CWORD - 1)) command=
  # Each line has a command, one of its options, and that option's usual values.
  table=$("$program" options 2>/dev/null) || return 0
  # Bash cuts words at "=", as in --task=shape=1,points.
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || at=$COMP_CWORD
  while ((at > 1)) && [[ ${COMP_WORDS[at]} == = ]]; do
    before=${COMP_WORDS[at - 1]}
    [[ $before != --* ]] || break
    at=$((at - 2))
    before=${COMP_WORDS[at]}
  done
  for given in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $given != analyse ]] || given=analyze
    [[ $'\n'$table == *$'\n'"${command:+$command }$given"$'\t'* ]] || break
    command=${command:+$command }$given
  done

  words=$(awk -F '\t' -v command="$command" -v option="$before" '$1 == command && $2 == option {print $3}' <<<"$table")
  if [[ $before == --cues && ${word##*,} == -* ]]; then
    words=${words#auto none all}
    words=${words// / -}
  elif [[ -z $words && $word == -* ]]; then
    words=$(awk -F '\t' -v command="$command" '$1 == command {print $2}' <<<"$table")
    words=${words:---help --version}
  elif [[ -z $words ]]; then
    words=$(awk -F '\t' -v prefix="${command:+$command }" '$2 == "--help" && $1 ~ "^" prefix "[^ ]+$" {
      print substr($1, length(prefix) + 1) }' <<<"$table")
  fi
  # Only the last of a list is completed.
  mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$words" -- "${word##*,}")
}
complete -o default -F _epipole epipole
