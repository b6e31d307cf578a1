#!/usr/bin/env bats
# The recorder and the sender that stay loaded in a script or a conversation.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/mcp.bash"

find_them() {
	SENDER=$(member "$SERVER" xinput-send)
	RECORDER=$(($(ps -o ppid= -p "$SENDER")))
}

# The conversation has sent enough for them to be there, as SENDER and RECORDER.
warm_up() {
	serve --session default --native
	for _ in 1 2 3; do use key '{"keys": "a"}'; done
	find_them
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
	find_them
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
	local connection='count failed files greeted interned line loss_handler opened prepared present scheme took_events wrapped'
	local set_before_use='asked block incoming outgoing problem table watchdog_json watchdog_line'
	local never_set='details in_use open_arenas script script_line'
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

@test "a script's pictures load no program each, and each shows the screen of its moment" {
	ok xwitness start -- xterm -e cat
	for n in $(seq 30); do printf 'type --settle --settle-for 0.01 %s\nscreenshot --label n%s\n' "$n" "$n"; done >script
	ok strace -f -z --seccomp-bpf -o calls -e trace=execve xwitness play --attach script
	[ "$(grep -c execve calls)" -lt 30 ]
	same "$(logged 'map(select(.action == "screenshot").result.pixel_sha256) | unique | length')" 30
	ok xwitness screenshot
	is .pixel_sha256 "$(pixel_digest "$SESSION"/screenshots/*-n30.png)"
	ok xwitness verify
}

# The KiB that the server and all its programs have taken for themselves.
memory_of_conversation() {
	family "$SERVER" | xargs -I{} cat /proc/{}/status | awk '/^RssAnon/ { sum += $2 } END { print sum }'
}

@test "a conversation keeps no picture of an earlier step" {
	local before
	# AddressSanitizer would hold on to what has been freed.
	export ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0
	ok xwitness start -- xterm -e cat
	serve --session default --native
	for _ in $(seq 10); do use type '{"text": "a", "screenshot": true}'; done
	before=$(memory_of_conversation)
	for _ in $(seq 40); do use type '{"text": "a", "screenshot": true}'; done
	[ $(($(memory_of_conversation) - before)) -lt 20000 ]
}

@test "the programs that stay for pictures are confined, and are replaced if they are killed" {
	local camera
	start_target
	serve --session default --native
	for _ in 1 2 3; do use screenshot '{}'; done
	camera=$(member "$SERVER" xshot)
	ok xwitness audit
	is "[.processes[] | select(.pid == $camera) | [.role, .departures]]" '[["tool",[]]]'
	kill -KILL "$camera"
	await exit "$camera"
	use screenshot '{}'
	is '.result.content[0].type' image
	same "$(logged 'map(select(.action == "screenshot").outcome)')" '["succeeded","succeeded","succeeded","succeeded"]'
}
