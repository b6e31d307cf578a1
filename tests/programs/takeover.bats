#!/usr/bin/env bats
# A person in the agent's place, through a real VNC client.

source "$BATS_TEST_DIRNAME/helpers.bash"

VIEWER_WINDOW=(--session viewer --title TigerVNC)

# view ADDRESS: TigerVNC, on the display of a second session, where the test plays the person.
view() {
	xwitness start --session viewer --screen 800x600 -- "$TARGET" main,700,500,10,10,idle >/dev/null
	nsenter --target "$(SESSION=$XWITNESS_ROOT/viewer recorded .namespace_pid)" --user --mount --preserve-credentials \
		env DISPLAY=:0 XAUTHORITY=/tmp/xwitness/Xauthority xtigervncviewer \
		-ReconnectOnError=0 -AlertOnFatalError=0 "$1" &>viewer.log 3>&- &
	VIEWER=$!
	ok xwitness wait "${VIEWER_WINDOW[@]}"
}

@test "a password that is typed through a VNC client reaches the program, and is in no record" {
	# It repeats the password in its title, as a careless program might.
	# shellcheck disable=SC2016
	ok xwitness start --screen 400x300 -- xterm -geometry 60x20+0+0 -e sh -c \
		'stty -echo; read -r word; printf "\033]0;%s\007" "$word"; echo "$word" >entered; exec cat'
	local password='Tr0ub4dor&3_{é}'
	ok xwitness takeover --port 0
	VNC_PASSWORD=$(field .password) view "127.0.0.1::$(field .port)"
	ok xwitness mouse click 100 100 "${VIEWER_WINDOW[@]}"
	ok xwitness type --enter --delay-ms 20 "${VIEWER_WINDOW[@]}" "$password"
	await text "$RUNTIME/entered" $'\n'
	same "$(cat "$RUNTIME/entered")" "$password"
	ok xwitness audit
	ok xwitness handback
	await exit "$VIEWER"
	ok xwitness wait --title Tr0ub
	ok xwitness key a
	ok xwitness screenshot
	ok xwitness stop
	same "$(logged 'map(select(.phase != "intent") | .action)[:4]')" '["release","takeover","handback","release"]'
	same "$(logged 'map(select(.action == "handback"))[0] | [.by, .duration_ms > 0]')" '["operator",true]'
	ok xwitness export bag
	run -1 grep -rlF 4dor --exclude-dir=runtime "$SESSION" bag
	fails 1 unsupported xwitness replay "$SESSION"
	says 'a person had control'
}

@test "meanwhile nothing can act or look, and nothing is logged" {
	start_target
	echo 'type x' >lines
	ok xwitness takeover
	local before command
	before=$(sha256 "$LOG")
	for command in 'key x' 'type x' 'mouse click 5 5' 'window close' release screenshot windows \
		'wait --text x' 'clipboard set x' 'put lines' watch 'watch --stop' 'play --attach lines'; do
		# shellcheck disable=SC2086
		fails 1 taken-over xwitness $command
	done
	for command in 'clipboard get' 'get events' 'exec true' 'exec --operator true' 'with true'; do
		# shellcheck disable=SC2086
		run ! xwitness $command
		holds "$output" 'a person has control'
	done
	# The recorder refuses by itself, as it must for a command that began a moment earlier.
	fails 1 taken-over on_display sh -c 'cd /tmp/xwitness && bin/recordctl capture session bin/xshot capture --output-fd 4'
	fails 1 taken-over on_display sh -c 'cd /tmp/xwitness && bin/recordctl input session bin/xinput-send key x'
	ok xwitness takeover
	ok xwitness status
	is '.takeover | keys' '["since"]'
	same "$(sha256 "$LOG")" "$before"
	ok xwitness handback
	fails 1 nothing-pending xwitness handback
	ok xwitness key a
	same "$(received 'press|down|close')" 'target press a'
	ok xwitness verify
}

@test "it interrupts input, and each side begins with nothing held" {
	ok xwitness start --screen 400x300 -- "$TARGET"
	ok xwitness mouse move 5 5
	ok xwitness mouse down 3
	xwitness key --hold-ms 60000 a >result 2>/dev/null 3>&- &
	await text "$RUNTIME/events" 'press a'
	ok xwitness takeover --port 0
	VNC_PASSWORD=$(field .password) view "127.0.0.1::$(field .port)"
	same "$(pick .error <result)" taken-over
	await text "$RUNTIME/events" 'release a'
	await text "$RUNTIME/events" 'up 3 5,5'
	ok xwitness mouse move 50 50 "${VIEWER_WINDOW[@]}"
	ok xwitness mouse down 1 "${VIEWER_WINDOW[@]}"
	await text "$RUNTIME/events" 'down 1'
	ok xwitness handback
	await text "$RUNTIME/events" 'up 1'
}

@test "a wait that ends during it tells nothing, and a session that ends during it logs how long it was" {
	start_target
	xwitness wait --file later --text secret >result 2>/dev/null 3>&- &
	local waiter=$!
	ok xwitness wait --seconds 0
	ok xwitness takeover
	echo secret >"$RUNTIME/later"
	await exit $waiter
	same "$(pick .error <result)" taken-over
	ok xwitness stop
	same "$(logged 'last | [.action, .by, .duration_ms > 0]')" '["handback",null,true]'
	ok xwitness verify
	start_target
	ok xwitness key a
}

@test "the person's time is not taken from the agent's, and sensitive places need leave to be shown" {
	echo '{"sensitive": [{"x": 0, "y": 0, "width": 9, "height": 9}]}' >careful.json
	ok xwitness start --profile careful.json --max-seconds 0 -- "$TARGET"
	fails 1 sensitive xwitness takeover
	ok xwitness takeover --show-sensitive
	# As if the person had been there for an hour.
	jq --arg since "$(date -u -d '1 hour ago' +%FT%T.000Z)" '.takeover.since = $since' "$SESSION/controls.json" >controls
	cp controls "$SESSION/controls.json"
	ok xwitness handback
	ok xwitness key a
}
