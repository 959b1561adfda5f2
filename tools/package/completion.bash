# shellcheck shell=bash
# Bash completion for jitbench. The options come from its own --help.

_jitbench() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices
  # Bash makes a word of its own of the "=" in --option=value.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $option in
  --experiment) choices='auto timeit perftest' ;;
  --statistic) choices='median min mean' ;;
  --compensation) choices='marginal subtract none' ;;
  --format) choices='table json csv markdown html gbench lnt folded' ;;
  *)
    [[ $word == -* ]] || return 0
    choices=$("$1" --help | sed -n 's/^  \(--[a-z_-]*\).*/\1/p')
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _jitbench jitbench
