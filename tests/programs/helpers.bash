# Shared by every test file. Each test has its own folder, home and state root.
# shellcheck disable=SC2034,SC2154

bats_require_minimum_version 1.8.0

FIXTURES=${TEST_STAGE:?run the tests with make check}/fixtures
LIBEXEC=$TEST_STAGE/prefix/libexec/xwitness
TARGET=$FIXTURES/target
PATH=$FIXTURES:$PATH

setup() {
	make_surroundings
}

make_surroundings() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD/home XWITNESS_ROOT=$PWD/state LC_ALL=C.UTF-8
	unset XWITNESS_SESSION XDG_STATE_HOME XDG_CONFIG_HOME DISPLAY XAUTHORITY
	mkdir -m 700 "$HOME"
	SERVERS=()
	SESSION=$XWITNESS_ROOT/default
	RUNTIME=$SESSION/runtime
	LOG=$SESSION/actions/generation-0001.jsonl
}

teardown() {
	local marker
	[ -z "${SERVERS[*]}" ] || kill "${SERVERS[@]}"
	for marker in "$XWITNESS_ROOT"/*/.xwitness-session; do
		[ ! -e "$marker" ] || xwitness stop --timeout 0 --session "$(basename "${marker%/*}")" &>/dev/null || true
	done
}

same() {
	[ "$1" = "$2" ] || {
		printf 'found:    %s\nexpected: %s\n' "$1" "$2" >&2
		return 1
	}
}

holds() {
	[[ $1 == *"$2"* ]] || {
		printf 'found:   %s\nwithout: %s\n' "$1" "$2" >&2
		return 1
	}
}

# ok COMMAND...: it succeeds, says nothing on standard error, and prints one line.
ok() {
	run -0 --separate-stderr "$@"
	same "$stderr" ''
	same "${#lines[@]}" 1
}

# fails STATUS CODE COMMAND...: it fails so, with one JSON line and one line on standard error.
fails() {
	run "-$1" --separate-stderr "${@:3}"
	same "${#lines[@]} ${#stderr_lines[@]}" '1 1'
	is .error "$2"
}

# says TEXT: the last command's line on standard error holds it.
says() {
	holds "$stderr" "$1"
}

# select_json FILTER: jq, which is slow to start, only where more than a path is asked for.
select_json() {
	if [[ $1 =~ ^(\.[a-z_0-9]+)+$ ]]; then pick "$1"; else jq -rc "$1"; fi
}

# field FILTER: that part of the last command's output.
field() {
	select_json "$1" <<<"$output"
}

is() {
	same "$(field "$1")" "$2"
}

recorded() {
	select_json "$1" <"$SESSION/run.json"
}

# logged FILTER: applied to the array of the first generation's log lines.
logged() {
	jq -src "$1" "$LOG"
}

sha256() {
	sha256sum "$@" | cut -d ' ' -f 1
}

pixel_digest() {
	convert "$1" -alpha off -depth 8 rgb:- | sha256
}

# characters FIRST COUNT: that many different ones, without a newline.
characters() {
	jq -nj "[range($1; $1 + $2)] | implode"
}

start_target() {
	ok xwitness start -- "$TARGET" "$@"
}

# start_script SCRIPT [OPTION...]: a guest that runs it, and then becomes the target.
start_script() {
	ok xwitness start --ro "$FIXTURES" "${@:2}" -- sh -c "$1; exec $TARGET"
}

# received [PATTERN]: the target's events, once it has confirmed that it has read them all.
# It runs inside $(...), where a failure is ignored, so it then prints what no test expects.
received() {
	[ "$(xwitness type --window "$(recorded .window.window_id)" '' | pick .delivery)" = confirmed ] || {
		echo 'the target did not confirm its input'
		return 1
	}
	{ grep -E "${1:-.}" "$RUNTIME/events" || true; } | paste -sd ';'
}

# on_display COMMAND...: runs an outside X tool on the session's display.
on_display() {
	nsenter --target "$(recorded .namespace_pid)" --user --mount --net --preserve-credentials \
		env DISPLAY=:0 XAUTHORITY=/tmp/xwitness/Xauthority "$@"
}

# family PID: it and all its descendants.
family() {
	ps -eo pid=,ppid= | awk -v top="$1" '
		function show(pid, count, list, i) {
			print pid
			count = split(children[pid], list)
			for (i = 1; i <= count; i++) show(list[i])
		}
		{ children[$2] = children[$2] " " $1 }
		END { show(top) }'
}

# member PID NAME: the first of that family with this command name.
member() {
	ps -o pid=,comm= -p "$(family "$1" | paste -sd ,)" | awk -v name="$2" '$2 == name { print $1; exit }'
}

none_alive() {
	same "$(ps -o stat=,pid=,args= -p "$(tr ' \n' ,, <<<"$*" | sed 's/,$//')" | grep -v '^Z')" ''
}

# mentions TEXT: the processes whose command line holds it.
mentions() {
	pgrep -af -- "$1" || true
}

# listen ADDRESS: socat on a free port of the loopback, which is then in PORT. It ends with the test.
listen() {
	local log
	log=$(mktemp -p .)
	socat -d -d TCP-LISTEN:0,bind=127.0.0.1,fork "$1" 2>"$log" 3>&- &
	SERVERS+=($!)
	await text "$log" 'listening on'
	PORT=$(sed -n 's/.*listening on.*:\([0-9]*\)$/\1/p;T;q' "$log")
}

# swatch NAME COLOUR WxH: a picture of one colour.
swatch() {
	convert -size "$3" "xc:$2" "PNG24:$1"
}

# What unshare needs in order to let us mount, without changing who we are.
AS_OURSELVES=()
[ "$(id -u)" = 0 ] || AS_OURSELVES=(--map-current-user --keep-caps)

# needs_browser NAME: skips the test where that is missing, or is a snap as on Ubuntu.
needs_browser() {
	local path
	if ! path=$(command -v "$1") || [[ $path == /snap/* ]] || grep -qs /snap/bin/ "$path"; then
		skip "needs $1, and not as a snap"
	fi
}

# browse SCENARIO PAGE [ARGUMENT]: in Chromium, with no network but its own loopback.
browse() {
	needs_browser chromium
	TMPDIR=/tmp private node "$TEST_STAGE/tests/node/read-report.js" "$@"
}

unprivileged() {
	if [ "$(id -u)" = 0 ]; then s6-applyuidgid -u 65534 -g 65534 -G '' "$@"; else "$@"; fi
}
