# For the tests of the trace and of the observer.
# shellcheck disable=SC2034,SC2154

source "$BATS_TEST_DIRNAME/helpers.bash"

# start_traced [OPTION...]: the target, on a small screen.
start_traced() {
	ok xwitness start --trace --screen 400x300 "$@" -- "$TARGET"
	INDEX=$SESSION/trace/generation-0001/index.jsonl
}

# indexed FILTER: applied to the array of the index's lines.
indexed() {
	jq -src "$1" "$SESSION/trace/generation-0001/index.jsonl"
}

# follower NAME: the pid of trace-screen or trace-input.
follower() {
	member "$(recorded .namespace_pid)" "$1"
}

parent_of() {
	ps -o ppid= -p "$1" | tr -d ' '
}
