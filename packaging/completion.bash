# shellcheck shell=bash
# Asks the program for its commands, options and presets, so that it is never out of date.
_epipole() {
  local program=$1 word=$2 before=$3 given help words
  local -a command=()
  help=$("$program" --help)
  for given in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $help == *Subcommands:* && $given == [a-z]* ]] || break
    command+=("$given")
    help=$("$program" "${command[@]}" --help 2>/dev/null)
  done

  if [[ $before == --display ]]; then
    words=$("$program" displays | awk 'NR > 1 && /^[a-z]/ {print $1}')
    [[ ${command[0]:-} != view ]] || words+=" looking-glass"
  elif [[ $before == --cues ]]; then
    words="auto none all $("$program" methods | awk '{print $1}')"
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
