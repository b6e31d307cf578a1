#!/usr/bin/env bats
# Input that no logged intent accounts for.

source "$BATS_TEST_DIRNAME/trace.bash"

# The log's counts, added up by kind.
unaccounted() {
	logged 'map(select(.action == "unaccounted-input") | .result | to_entries[] | select(.value > 0)) |
		group_by(.key) | map("\(.[0].key) \(map(.value) | add)") | join(", ")'
}

verdict_is() {
	ok xwitness verify "${@:2}"
	is .unaccounted_input "$1"
}

@test "a clean run reports none, with every kind of input and a window manager" {
	start_traced --wm
	ok xwitness type 'Añ€ b'
	ok xwitness key --down shift
	ok xwitness mouse click 20 20 --count 2
	ok xwitness release
	ok xwitness mouse drag 10 10 90 90
	ok xwitness mouse scroll 30 30 down 3
	ok xwitness window move 60 60
	ok xwitness clipboard set copied
	xwitness with xset r on
	ok xwitness key a --hold-ms 900
	[ "$(received 'press a' | tr ';' '\n' | wc -l)" -gt 1 ]
	verdict_is false
	ok xwitness key F8
	run xwitness wait --exit
	run xwitness stop
	verdict_is false
}

@test "input by with xdotool is logged by kind and count, and never by key" {
	start_traced
	ok xwitness mouse click 5 5
	xwitness with xdotool key q w mousemove 100 100 click 3
	same "$(unaccounted)" 'button_presses 1, button_releases 1, key_presses 2, key_releases 2, motions 1'
	same "$(logged 'map(.action)[-1]')" with-ended
	same "$(received 'press|down 3')" 'target press q;target press w;target down 3 58,48'
	ok xwitness stop
	verdict_is true
	same "$(logged 'map(select(.action == "unaccounted-input") | del(.result[] | numbers) | keys[]) | unique | join(" ")')" \
		'action generation phase prev result schema seq target time'
	ok xwitness export --no-pixels bag
	verdict_is true bag
}

@test "a guest that types to itself is caught: before it is ready, by a sent event, and amid our own keys" {
	ok xwitness start --trace --ro "$FIXTURES" -- sh -c "xdotool key x; exec $TARGET"
	verdict_is true
	same "$(unaccounted)" 'key_presses 1, key_releases 1'
	xwitness type --delay-ms 30000 ab >typing 3>&- &
	local typist=$!
	await text "$RUNTIME/text" a
	on_display xdotool key y
	await text "$RUNTIME/text" ay
	kill $typist
	await exit $typist
	ok xwitness stop
	same "$(unaccounted)" 'key_presses 2, key_releases 2'
	rm -r "$SESSION"
	ok xwitness start --trace -- "$TARGET" main,0,0,99,99,one dialog,200,0,99,99,two
	ok xwitness key --window-kind dialog a
	xwitness exec xdotool key --window "$(recorded .window.window_id)" z
	same "$(unaccounted)" 'sent_events 2'
}

@test "the answer is null where nothing was observing, or the observer was lost" {
	start_target
	verdict_is null
	ok xwitness stop --discard
	start_traced
	kill -KILL "$(parent_of "$(follower trace-input)")"
	ok xwitness type a
	verdict_is null
	ok xwitness stop
	verdict_is null
	ok xwitness stop --discard
	start_traced --ro "$FIXTURES"
	ok xwitness type a
	xwitness exec "$FIXTURES/meddle"
	same "$(received press)" 'target press a;target press x'
	ok xwitness stop
	verdict_is null
	same "$(indexed 'map(.state | strings)')" '["began","lost"]'
}

@test "an observer that is too late does not blame the guest for our input" {
	start_traced
	local recorder
	recorder=$(parent_of "$(follower trace-input)")
	kill -STOP "$recorder"
	ok xwitness type a
	kill -CONT "$recorder"
	ok xwitness stop
	verdict_is null
}

@test "nothing is counted during a takeover, and what came before and after it is" {
	start_traced
	on_display xdotool key a
	ok xwitness takeover
	on_display xdotool type password
	ok xwitness handback
	same "$(unaccounted)" 'key_presses 1, key_releases 1'
	xwitness with xdotool key b
	same "$(unaccounted)" 'key_presses 2, key_releases 2'
	ok xwitness stop --discard
	start_traced
	ok xwitness takeover
	on_display xdotool type password
	ok xwitness stop
	verdict_is null
	same "$(unaccounted)" ''
}

@test "the program does not run unobserved, and a session that a service took down has no answer" {
	cp -R "$TEST_STAGE/prefix" broken
	# A stand-in for an observer that cannot begin.
	cp "$(type -P false)" broken/libexec/xwitness/trace-input
	fails 1 service-failed broken/bin/xwitness start --trace -- touch ran
	says 'the observer of input did not start'
	[ ! -e "$RUNTIME/ran" ]
	ok xwitness stop --discard
	start_traced --wm
	local keeper
	keeper=$(recorded .supervisor_pid)
	kill -KILL "$(member "$keeper" openbox)"
	await exit "$keeper"
	verdict_is null
}
