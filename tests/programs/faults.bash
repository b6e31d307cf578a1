# Bringing a session to a stage, killing one of its processes there, and what must hold afterwards.
# shellcheck disable=SC2034,SC2046,SC2086

source "${BASH_SOURCE[0]%/*}/helpers.bash"

STAGES=(staging server window running typing waiting stopping)

# A wrapper in place of a system program, which says when it has been reached and then never ends.
stall() {
	mkdir -p bin
	printf '#!/bin/sh\necho stalled >&2\nexec /usr/bin/tail -f /dev/null\n' >"bin/$1"
	chmod 755 bin "bin/$1"
}

background() {
	"$@" >result 2>errors 3>&- &
	COMMAND=$!
}

# The stage-verify that prepares the runtime folder, and not the one that hashes the programs.
copier() {
	pgrep -f "stage-verify prepare .* --into $SESSION/"
}

# reach STAGE: returns with the session held at that stage, and COMMAND the command in flight, if any.
reach() {
	local logs=$SESSION/logs/generation-0001
	COMMAND='' ACKNOWLEDGED=0
	case $1 in
	staging)
		truncate -s 100G large
		printf '{"inputs": {"a": {"path": "large", "sha256": "%064d"}, "b": {"from": "a", "member": ["m"], "sha256": "%064d"}}}' 0 0 >large.json
		background xwitness start --profile large.json -- "$TARGET"
		await text "$SESSION/run.json" starting
		until [ -n "$(copier)" ]; do :; done
		return
		;;
	server)
		stall Xvfb
		background env PATH="$PWD/bin:$PATH" xwitness start -- "$TARGET"
		await text "$logs/xvfb.log" stalled
		return
		;;
	window)
		background xwitness start -- sh -c 'echo stalled; exec tail -f /dev/null'
		await text "$logs/guest.log" stalled
		return
		;;
	esac
	if [ "$1" = scripted ]; then
		ok xwitness start --trace --a11y -- "$TARGET"
	elif [ "$1" = stopping ]; then
		ok xwitness start --ro "$FIXTURES" -- sh -c "trap 'echo asked' TERM; $TARGET & while :; do wait; tail -f /dev/null & done"
	else
		start_target
	fi
	ok xwitness key a
	ok xwitness screenshot
	ACKNOWLEDGED=3
	case $1 in
	typing)
		background xwitness mouse drag 1 1 101 101 --steps 2 --duration-ms 600000
		await text "$RUNTIME/events" 'move 51,51'
		;;
	# By its last line, the script has programs that stay loaded, for input and for pictures.
	scripted)
		printf '%s\n' 'key b' 'key c' 'key d' screenshot 'mouse drag 1 1 101 101 --steps 2 --duration-ms 600000' >script
		background xwitness play --attach script
		await text "$RUNTIME/events" 'move 51,51'
		;;
	# The programs for its picture are loaded while the screen comes to rest.
	settling)
		background xwitness key b --screenshot --settle-for 500 --settle-timeout 600
		until [ -n "$(member "$COMMAND" xshot)" ]; do :; done
		;;
	waiting)
		background xwitness wait --seconds 600
		until [ -n "$(member "$COMMAND" xwait)" ]; do :; done
		;;
	stopping)
		background xwitness stop --timeout 600
		await text "$logs/guest.log" asked
		;;
	esac
}

# victims: the live processes of the command and the session, in an order that is the same each time.
victims() {
	local pids
	pids=$({ [ -z "$COMMAND" ] || family "$COMMAND"; family "$(recorded .supervisor_pid)"; } | sort -u | paste -sd ,)
	ps -o stat=,pid=,args= -p "$pids" | awk '!/^Z/ { pid = $2; $1 = $2 = ""; print substr($0, 3, 60) "\t" pid }' | sort -s -t $'\t' -k 1,1 | cut -f 2
}

# Whatever has happened: nothing is left, no record is lost, and the session can be used again.
recovers() {
	local before=$1 state
	ok xwitness status
	state=$(field .status)
	if [ "$state" = running ] || [ "$state" = starting ]; then
		grep -q "^$(field .supervisor_pid)$" <<<"$before"
	fi
	xwitness stop --timeout 0 || [ $? = 2 ]
	await exit $before $COMMAND
	same "$(recorded '.ended_at != null and (.status | test("stopped|failed"))')" true
	same "$(logged "length >= $ACKNOWLEDGED and (map(select(.phase == \"intent\")) | length) == (map(select(.phase == \"outcome\")) | length)")" true
	ok xwitness verify
	start_target
	ok xwitness key z
	same "$(received press)" 'target press z'
	ok xwitness stop --discard
	same "$(mentions "$XWITNESS_ROOT")" ''
}

# survives PID: kills it, at the stage that was reached.
survives() {
	local before
	before=$(victims)
	echo "killing $(ps -o args= -p "$1" | cut -c 1-100)"
	kill -KILL "$1"
	await exit "$1"
	recovers "$before"
}
