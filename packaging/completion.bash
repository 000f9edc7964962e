# shellcheck shell=bash
# Asks the program for its commands, options and presets, so that it is never out of date.
_epipole() {
  local program=${1/#\~\//$HOME/} word=$2 before=$3 given help words at=$((COMP_CWORD - 1))
  local -a command=()
  help=$("$program" --help 2>/dev/null) || return 0
  # Bash cuts words at "=", as in --task=shape=1,points.
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || at=$COMP_CWORD
  while ((at > 1)) && [[ ${COMP_WORDS[at]} == = ]]; do
    before=${COMP_WORDS[at - 1]}
    [[ $before != --* ]] || break
    at=$((at - 2))
    before=${COMP_WORDS[at]}
  done
  for given in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $help == *Subcommands:* && $given == [a-z]* ]] || break
    command+=("$given")
    help=$("$program" "${command[@]}" --help 2>/dev/null)
  done

  if [[ $before == --display ]]; then
    words=$("$program" displays | awk 'NR > 1 && /^[a-z]/ {print $1}')
    [[ ${command[0]:-} != view ]] || words+=" looking-glass"
  elif [[ $before == --cues ]]; then
    words=$("$program" methods | awk '{print $1}')
    if [[ ${word##*,} == -* ]]; then
      words=-${words//$'\n'/ -}
    else
      words="auto none all $words"
    fi
  elif [[ $before =~ ^--(task|colormap|colour-map|up|lighting|face-tracker)$ ]]; then
    # Their help is a list, with remarks before a colon, in brackets, or after "for".
    words=$(awk -v option="$before" 'index($1 ",", option ",") {
      sub(/.*(  |: )/, ""); gsub(/,| or| \([^)]*\)| for .*/, ""); print }' <<<"$help")
  elif [[ $before == --renderer ]]; then
    words=$(awk '$1 == "--renderer" {gsub(/\|/, " ", $2); print $2}' <<<"$help")
  elif [[ $word == -* ]]; then
    words=$(grep -oE -- '^  -[^ ]+' <<<"$help" | grep -oE -- '--[a-z-]+')
  else
    words=$(awk 'listed && /^  [a-z]/ {sub(/,$/, "", $1); print $1} /^Subcommands:/ {listed = 1}' <<<"$help")
  fi
  # Only the last of a list is completed.
  mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$words" -- "${word##*,}")
}
complete -o default -F _epipole epipole
