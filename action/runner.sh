# shellcheck shell=bash
# What the steps read from the runner, and say to it. They keep to Bash 3.2, which is what macOS has.

# Usage: annotate warning|error MESSAGE
annotate() {
  local message=${2//%/%25}
  # A new line could start another command.
  echo "::$1::${message//[$'\r\n']/ }"
}

fail() {
  annotate error "$1" >&2
  exit 2
}

# Usage: set_output NAME VALUE
set_output() {
  echo "$1=$2" >>"$GITHUB_OUTPUT"
}

# Prints a field of the event, such as .pull_request.number, or nothing if the event lacks it.
event() {
  jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"
}

# Usage: is_on INPUT VALUE
is_on() {
  case $2 in
    true) return 0 ;;
    false) return 1 ;;
    *) fail "The input $1 must be true or false, and is '$2'." ;;
  esac
}
