#!/usr/bin/env bats
# The recorder and the sender that stay loaded in a script or a conversation.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/mcp.bash"

# The conversation has sent enough for them to be there, as SENDER and RECORDER.
warm_up() {
	serve --session default --native
	for _ in 1 2 3; do use key '{"keys": "a"}'; done
	SENDER=$(member "$SERVER" xinput-send) RECORDER=$(member "$SERVER" recordctl)
	[ -n "$SENDER" ] && [ -n "$RECORDER" ]
}

@test "a long script loads a program for few of its lines, and each line is sent and logged as its own" {
	start_target
	for n in $(seq 150); do printf 'key a\ntype %s\nmouse move %s 9\n' "$n" "$n"; done >script
	ok strace -f -z --seccomp-bpf -o calls -e trace=execve xwitness play --attach script
	[ "$(grep -c execve calls)" -lt 30 ]
	received >/dev/null
	same "$(cat "$RUNTIME/text")" "$(printf 'a%s' $(seq 150))"
	same "$(logged 'map(select(.outcome == "succeeded" and .action != "play")) | length')" 451
	same "$(logged 'map(select(.phase == "intent").script.line // empty) == [range(1; 451)]')" true
	ok xwitness verify
}

@test "nothing of one command is left for the next, and a failure is that line's alone" {
	start_target
	cat >script <<-'END'
		key a
		key a
		mouse click --hold ctrl 20 20
		mouse click 60 60
		fails 1 key --title absent --timeout 0 x
		key --down shift
		key b
		key --up shift
		key --settle c
		key d
	END
	ok xwitness play --attach script
	same "$(received 'press (shift.B|[a-z])$| down ' | sed 's/target //g')" 'press a;press a;down ctrl+1 20,20;down 1 60,60;press shift+B;press c;press d'
	same "$(logged 'map(select(.phase == "outcome") | .result.settled)[8:10]')" '[true,null]'
}

@test "they are confined, take turns with other commands, and end with the session" {
	start_target
	warm_up
	ok xwitness key b
	ok xwitness screenshot
	use key '{"keys": "c"}'
	same "$(member "$SERVER" xinput-send) $(cat "$RUNTIME/text")" "$SENDER aaabc"
	ok xwitness audit
	is "[.processes[] | select(.pid == $SENDER or .pid == $RECORDER) | [.role, .departures]]" '[["tool",[]],["tool",[]]]'
	ok xwitness pause
	refused key '{"keys": "x"}' paused
	ok xwitness resume
	use key '{"keys": "d"}'
	SENDER=$(member "$SERVER" xinput-send) RECORDER=$(member "$SERVER" recordctl)
	ok xwitness stop
	await exit "$SENDER" "$RECORDER"
	refused key '{"keys": "x"}' not-running
	same "$(cat "$RUNTIME/text")" aaabcd
	ok xwitness verify
}

@test "one that is killed between commands is replaced, and no input is lost or sent twice" {
	local name victim
	start_target
	warm_up
	for name in xinput-send recordctl command-residen; do
		victim=$(member "$SERVER" $name)
		kill -KILL "$victim"
		await exit "$victim"
		use key '{"keys": "b"}'
		use key '{"keys": "c"}'
	done
	same "$(cat "$RUNTIME/text")" aaabcbcbc
	ok xwitness verify
}

@test "a sender that is killed with a key down has it released, and the failure is logged" {
	start_target
	printf '%s\n' 'key a' 'key a' 'key a' 'key --hold-ms 60000 b' >script
	xwitness play --attach script >played 2>/dev/null 3>&- &
	await text "$RUNTIME/events" 'press b'
	kill -KILL "$(member $! xinput-send)"
	wait $! || true
	await text "$RUNTIME/events" 'release b'
	same "$(jq -c '[.line, .error]' played) $(logged 'map(.outcome // empty)[3:5]')" '[4,"interrupted"] ["failed-or-partial","succeeded"]'
}

# A new variable must be marked PER_COMMAND, or be added here once it is known to be safe to keep.
@test "the sender keeps no variable from one command to the next but those that are meant to last" {
	local connection='failed greeted interned line loss_handler opened prepared scheme took_events wrapped'
	local set_before_use='asked block incoming outgoing problem table watchdog_json watchdog_line'
	local never_set='details in_use open_arenas runner script script_line without_json'
	# shellcheck disable=SC2086
	same "$(objdump -t "$(command -v xinput-send)" | awk '$3 == "O" && $4 ~ /^\.(bss|data)$/ { sub(/\.[0-9]+$/, "", $NF); print $NF }' |
		grep -Ev '^[_.]|@|^completed$' | sort -u | grep -Fvx "$(printf '%s\n' known prefix $connection $set_before_use $never_set)")" ''
}

@test "between commands the sender has no window on the display, and listens to none" {
	ok xwitness start --wm -- xterm -title one -e sh -c 'read -r _; xterm -title two'
	local look='xwininfo -root -children | grep -c " 1x1+"; xwininfo -events -name one; xwininfo -events -root'
	# It has tidied up after one line by the time that it answers the next.
	cat >script <<-END
		key a
		key a
		key Return
		type --title two --settle x
		mouse click --title two 9 9
		mouse move --title two 9 9
		exec sh -c '{ $look; } >during'
	END
	ok xwitness play --attach script
	xwitness exec sh -c "{ $look; } >after"
	diff "$RUNTIME/during" "$RUNTIME/after"
}
