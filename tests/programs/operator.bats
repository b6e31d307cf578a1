#!/usr/bin/env bats
# What the operator may do past the agent's controls, and what those controls let go of.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "exec --operator runs under a budget, a pause and --confirm, and is logged as the operator's" {
	ok xwitness start --max-actions 0 --max-seconds 0 --confirm -- "$TARGET"
	ok xwitness pause
	run -125 xwitness exec touch agent
	holds "$output" 'exec --operator'
	run -3 xwitness exec --operator sh -c 'echo set >task; exit 3'
	same "$(cat "$RUNTIME/task")" set
	[ ! -e "$RUNTIME/agent" ]
	same "$(logged 'map([.action, .by, .outcome])')" \
		'[["pause","operator",null],["exec",null,"refused"],["exec","operator",null],["exec-ended","operator",null]]'
	ok xwitness verify
}

@test "play --attach runs on a session that goes on, spends no budget, and waits for no approval" {
	ok xwitness start --max-actions 1 --confirm -- "$TARGET"
	printf '\xef\xbb\xbftype one\r\nkey space\r\nexec touch made\r\nwait --file text --text one\r\n' >setup
	ok xwitness pause
	ok xwitness play --attach setup
	is '[.passed, .steps, .status, .generation]' '[true,4,"running",1]'
	[ -e "$RUNTIME/made" ]
	same "$(logged 'map(.by) | unique')" '["operator"]'
	same "$(logged 'last | [.action, .outcome]')" '["play","succeeded"]'
	ok xwitness status
	is '[.actions, .paused]' '[null,true]'
	fails 1 paused xwitness key x
	printf '%s\n' 'type two' 'expect file text three --timeout 0.1' 'type never' >check
	fails 1 timeout xwitness play --attach check
	is '[.line, .passed, .status]' '[2,false,"running"]'
	same "$(cat "$RUNTIME/text")" 'one two'
	ok xwitness verify
}

@test "play --attach checks the whole script against the session first, and neither starts nor stops" {
	echo 'type x' >lines
	fails 1 not-running xwitness play --attach lines
	fails 100 bad-script xwitness play lines
	says --attach
	echo '{"buttons": 3}' >three.json
	ok xwitness start --profile three.json -- "$TARGET"
	local line
	for line in stop 'start -- xterm' 'mouse click 5 5 --button 9'; do
		printf '%s\n' 'type x' "$line" >lines
		run -100 --separate-stderr xwitness play --attach lines
		is .line 2
	done
	same "$(received 'press|down')" ''
}

@test "pause lets go of the keys and buttons that were held on purpose" {
	start_target
	ok xwitness mouse move 5 5
	ok xwitness mouse down 1
	ok xwitness key --down a
	ok xwitness pause
	await text "$RUNTIME/events" 'up 1 5,5'
	await text "$RUNTIME/events" 'release a'
	ok xwitness status
	is .held '[]'
	same "$(logged 'last | [.action, .by, .outcome]')" '["release","operator","succeeded"]'
}

@test "a budget that refuses an agent lets go of what it holds" {
	ok xwitness start --max-actions 2 -- "$TARGET"
	ok xwitness mouse move 5 5
	ok xwitness mouse down 1
	fails 1 over-budget xwitness mouse up 1
	await text "$RUNTIME/events" 'up 1 5,5'
	ok xwitness status
	is .held '[]'
	ok xwitness verify
}
