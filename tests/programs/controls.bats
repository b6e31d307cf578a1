#!/usr/bin/env bats
# What an operator lays on input: --if-frame, budgets, pause and approval; and the live view.

source "$BATS_TEST_DIRNAME/helpers.bash"

# every_input_fails CODE [OPTION...]
every_input_fails() {
	fails 1 "$1" xwitness key x "${@:2}"
	fails 1 "$1" xwitness type x "${@:2}"
	fails 1 "$1" xwitness mouse click 5 5 "${@:2}"
	fails 1 "$1" xwitness window close "${@:2}"
}

# propose COMMAND...: starts it, and returns when it is waiting for a decision.
propose() {
	xwitness "$@" >proposed 2>/dev/null 3>&- &
	PROPOSER=$!
	await text "$SESSION/controls.json" '"attempt_id"'
}

# proposal_ends STATUS ERROR
proposal_ends() {
	local ended=0
	wait "$PROPOSER" || ended=$?
	same "$ended $(jq -r .error proposed)" "$1 $2"
}

@test "--if-frame with a digest is exact" {
	start_target
	ok xwitness screenshot
	local digest
	digest=$(field .pixel_sha256)
	ok xwitness key F1 --if-frame "${digest^^}" --settle
	every_input_fails stale-frame --if-frame "$digest"
	same "$(received 'press|down|close')" 'target press F1'
	same "$(logged 'map(select(.error == "stale-frame") | .outcome) | [length, unique]')" '[4,["refused"]]'
}

@test "--if-frame with a picture honours --ignore and a blinking cursor, and says what differs" {
	start_target
	ok xwitness key F10 --settle
	xwitness screenshot --stdout >seen.png 2>/dev/null
	for key in a b c d e f; do
		ok xwitness key $key --if-frame seen.png
	done
	ok xwitness key F1 --settle
	every_input_fails stale-frame --if-frame seen.png --ignore 200,100,8,14
	is '.changed | [.x, .y, .width, .height]' '[20,30,40,10]'
	ok xwitness key g --if-frame seen.png --ignore 20,30,40,10
	swatch small.png red 5x5
	fails 1 stale-frame xwitness key x --if-frame small.png
	fails 100 bad-image xwitness key x --if-frame "$LOG"
	received >/dev/null
	same "$(cat "$RUNTIME/text")" abcdefg
}

@test "--max-actions refuses every kind of input once it is spent, and other programs from the start" {
	ok xwitness start --max-actions 2 -- "$TARGET"
	run -125 xwitness with true
	holds "$output" budget
	run -125 xwitness exec true
	fails 100 outside-window xwitness mouse click 999 999
	ok xwitness key a
	ok xwitness key --down b
	every_input_fails over-budget
	fails 1 over-budget xwitness clipboard set x
	ok xwitness release
	ok xwitness screenshot
	ok xwitness status
	is .actions 2
	await text "$RUNTIME/events" 'release b'
	same "$(cat "$RUNTIME/text")" ab
	same "$(logged 'map(select(.outcome == "refused") | .error) | group_by(.) | map([.[0], length])')" \
		'[["not-allowed",2],["over-budget",5]]'
	ok xwitness verify
	fails 100 usage xwitness start --session other --max-actions -1 -- "$TARGET"
}

@test "--max-seconds cuts input short, and refuses more" {
	ok xwitness start --max-seconds 3 -- "$TARGET"
	fails 1 over-budget xwitness key --hold-ms 60000 a
	is .outcome failed-or-partial
	await text "$RUNTIME/events" 'release a'
	every_input_fails over-budget
	run -125 xwitness with true
}

@test "pause interrupts input in flight, lets its keys go, and holds until resume" {
	start_target
	xwitness key --hold-ms 60000 ctrl+a >proposed 2>/dev/null 3>&- &
	PROPOSER=$!
	await text "$RUNTIME/events" 'press ctrl+a'
	ok xwitness pause
	proposal_ends 1 paused
	every_input_fails paused
	run -125 xwitness exec true
	holds "$(xwitness act <<<'{"action": "type", "text": "x"}')" '"text":"paused: '
	ok xwitness status
	is .paused true
	ok xwitness screenshot
	ok xwitness resume
	ok xwitness key b
	same "$(received 'press [^C]|down|close')" 'target press ctrl+a;target press b'
	same "$(logged 'map(select(.phase != "intent") | .outcome // .action)[:3]')" '["pause","failed-or-partial","refused"]'
	same "$(logged 'map(select(.action == "resume")) | length')" 1
	ok xwitness verify
}

@test "with --confirm, input waits until it is approved or denied" {
	ok xwitness start --confirm -- "$TARGET"
	fails 1 nothing-pending xwitness approve
	run -125 xwitness with true
	propose type no
	ok xwitness status
	is .pending.parameters.text no
	ok xwitness screenshot --timeout 5
	fails 1 busy xwitness key x --timeout 0.1
	fails 1 nothing-pending xwitness approve 1.999
	ok xwitness deny
	proposal_ends 1 denied
	propose type yes
	same "$(cat "$RUNTIME/text")" ''
	ok xwitness approve "$(xwitness status | pick .pending.attempt_id)"
	proposal_ends 0 null
	fails 1 nothing-pending xwitness approve
	fails 1 timeout xwitness type late --timeout 0.3
	propose type paused
	ok xwitness pause
	proposal_ends 1 paused
	same "$(cat "$RUNTIME/text")" yes
	same "$(logged 'map(select(.phase != "intent" and .action != "screenshot") | .outcome // .action)[1:]')" \
		'["deny","refused","approve","succeeded","refused","pause","refused"]'
	ok xwitness verify
}

@test "an approval does not carry over to windows that have moved meanwhile" {
	ok xwitness start --confirm -- "$TARGET"
	propose mouse click 5 5
	on_display xdotool windowmove --sync "$(recorded .window.window_id)" 100 100
	ok xwitness approve
	proposal_ends 1 stale-frame
	same "$(grep -c down "$RUNTIME/events")" 0
}

# view ADDRESS: a real VNC client, on the display of a second session, which shows the whole of the first.
view() {
	ok xwitness start --session viewer --screen 800x600 -- "$TARGET" main,700,500,10,10,idle
	XWITNESS_SESSION=viewer SESSION=$XWITNESS_ROOT/viewer
	nsenter --target "$(recorded .namespace_pid)" --user --mount --preserve-credentials \
		env DISPLAY=:0 XAUTHORITY=/tmp/xwitness/Xauthority xtigervncviewer -AutoSelect=0 -NoJPEG -FullColor \
		-ReconnectOnError=0 -AlertOnFatalError=0 "$1" &>viewer.log 3>&- &
	VIEWER=$!
	export XWITNESS_SESSION=default
	SESSION=$XWITNESS_ROOT/default
}

@test "a VNC client sees the screen as it changes, and cannot send input" {
	ok xwitness start --screen 400x300 -- "$TARGET"
	ok xwitness watch --port 0
	VNC_PASSWORD=$(field .password) view "127.0.0.1::$(field .port)"
	local window=(--session viewer --title TigerVNC)
	ok xwitness key F1 --settle
	xwitness screenshot --region 0,0,100,60 --stdout >marked.png 2>/dev/null
	ok xwitness wait "${window[@]}" --image marked.png
	ok xwitness mouse click 100 100 "${window[@]}"
	ok xwitness type "${window[@]}" x
	# The viewer's input has gone by, once it has drawn what happened after it.
	ok xwitness window move 60 60
	ok xwitness wait "${window[@]}" --image marked.png --region 56,56,120,80
	same "$(received 'press|down|move')" 'target press F1'
	ok xwitness audit
	holds "$(field '.processes | map(.program)')" '"x11vnc"'
	ok xwitness watch --stop
	await exit "$VIEWER"
	same "$(logged 'map(.action | select(startswith("watch")))')" '["watch","watch-ended"]'
}

@test "the live view's port needs its password, its socket is private, and both end with the session" {
	start_target
	ok xwitness watch
	is .port null
	same "$(stat -c %a "$(field .socket)")" 600
	same "$(socat -u "UNIX:$(field .socket),readbytes=12" -)" 'RFB 003.008'
	ok xwitness watch --port 0
	local port relay
	port=$(field .port)
	same "$(ss -Hltn "sport = :$port" | awk '{ print $4 }')" "127.0.0.1:$port"
	relay=$(xwitness audit | jq '.processes[] | select(.program == "watch-relay").pid')
	VNC_PASSWORD=wrong view "127.0.0.1::$port"
	await exit "$VIEWER"
	holds "$(cat viewer.log)" 'Authentication failure'
	fails 1 busy xwitness watch --session viewer --port "$port"
	ok xwitness stop
	await exit "$relay"
	same "$(ss -Hltn "sport = :$port")" ''
}

@test "watch refuses a profile with sensitive places, unless told" {
	echo '{"sensitive": [{"x": 1, "y": 1, "width": 9, "height": 9}]}' >profile.json
	ok xwitness start --profile profile.json -- "$TARGET"
	fails 1 sensitive xwitness watch
	run -125 xwitness with true
	# A script that is only checked has done nothing in this session.
	printf '%s\n' "start --profile profile.json -- $TARGET" 'with true' >script
	run -100 xwitness play --check script
	holds "$output" sensitive
	same "$(logged 'map([.action, .outcome, .error])')" '[["watch","refused","sensitive"],["with","refused","sensitive"]]'
	ok xwitness watch --show-sensitive
}

@test "a profile's raise is no input: it spends no budget, and does not hold a capture back" {
	echo '{"raise_first": true}' >profile.json
	ok xwitness start --profile profile.json --max-actions 1 -- "$TARGET"
	ok xwitness screenshot
	ok xwitness pause
	ok xwitness screenshot
	ok xwitness wait --stable-for 0
	fails 1 paused xwitness key b
	fails 1 paused xwitness window raise
	ok xwitness resume
	ok xwitness key a
	fails 1 over-budget xwitness key c
	ok xwitness screenshot
	same "$(logged 'map(select(.outcome == "refused") | .action)')" '["key","window-raise","key"]'
	ok xwitness stop --discard
	ok xwitness start --profile profile.json --confirm -- "$TARGET"
	ok xwitness screenshot
	fails 1 timeout xwitness key a --timeout 1
	same "$(logged 'map(select(.outcome == "refused") | .action)')" '["key"]'
}
