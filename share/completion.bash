# Completion for swell, swellcc and swellc++, from their own help. zsh reads it after `bashcompinit`.
_swell() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} choices=
  if [[ $program != *swell ]]; then
    [[ $word == --* ]] && choices=$("$program" --swell-help 2>/dev/null | grep -oE '^  --swell-[a-z-]+')
  elif ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help 2>/dev/null | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^  (-.,)?--[a-z_-]+' | tr , ' ')
  elif [[ $before == --* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -F -- "  $before " | grep -oE '\{[^}]*\}' | tr '{,}' ' ')
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _swell swell swellcc swellc++
