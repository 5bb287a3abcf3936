# shellcheck shell=bash
# GitHub's API, and the action's comment on a pull request. It needs runner.sh.

repository_url=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY

# Usage: request URL [CURL OPTION...]
request() {
  # Any process could read the token among the arguments. curl drops it on a redirect to another host.
  curl --silent --show-error --fail --max-time 300 \
    --header @<(printf 'Authorization: Bearer %s\n' "$INPUT_TOKEN") "${@:2}" --url "$1"
}

# Only a read is tried again: a write that seemed to fail may have been made.
get() {
  request "$@" --location --retry 2
}

# Usage: send METHOD URL <JSON
send() {
  request "$2" --request "$1" --header 'Content-Type: application/json' --data-binary @-
}

# The pull request as it is now. The event may be old, as when a job is run again.
current_pull_request() {
  get "$repository_url/pulls/$(event .pull_request.number)"
}

# Prints how the comment starts. Jobs that plan different paths each have their own.
comment_marker() {
  echo "<!-- node-autoscaling-lint $(git hash-object --stdin <<<"$INPUT_PATH") -->"
}

# Prints what follows the marker once this commit is approved. A branch's name could end an HTML comment.
approval_marker() {
  echo "<!-- approved $(event '[.pull_request.head.sha, .pull_request.base.ref]' | git hash-object --stdin) -->"
}

# Prints the comment as JSON, or nothing if there is none. Anyone can write the marker, so the author must match too.
find_comment() {
  local author comments page=1 page_size=100
  # The REST API's /user refuses the token of a job or an app.
  author=$(send POST "$GITHUB_GRAPHQL_URL" <<<'{"query": "{viewer {login}}"}' |
    jq --exit-status --raw-output .data.viewer.login) || return
  while true; do
    comments=$(get "$repository_url/issues/$(event .pull_request.number)/comments?per_page=$page_size&page=$page") ||
      return
    jq --exit-status --arg author "$author" --arg marker "$(comment_marker)" \
      'first(.[] | select(.user.login == $author and (.body | startswith($marker))))' <<<"$comments" && return
    [ "$(jq length <<<"$comments")" = "$page_size" ] || return 0
    page=$((page + 1))
  done
}
