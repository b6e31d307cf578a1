#!/usr/bin/env bats
# What is written, and when.

source "$BATS_TEST_DIRNAME/helpers.bash"

# Leaves a slow typist in the background, with its first key received.
begin_typing() {
	start_target
	xwitness type --delay-ms 60000 Abc >result 2>/dev/null 3>&- &
	RECORDER=$!
	await text "$RUNTIME/text" A
}

@test "the log is a chain that sha256sum can follow" {
	start_target
	ok xwitness type --enter 'a "b"'
	ok xwitness mouse click 1 2
	ok xwitness screenshot
	ok xwitness stop
	local line previous=null count=0
	while IFS= read -r line; do
		same "$(jq -r '"\(.schema) \(.seq) \(.prev)"' <<<"$line")" "1 $((++count)) $previous"
		previous=$(printf %s "$line" | sha256)
	done <"$LOG"
	same "$(recorded .log)" "{\"count\":5,\"head\":\"$previous\"}"
	same "$(logged 'map([.phase, .action, .attempt_id, .outcome] | join(" "))')" \
		'["intent type 1.1 ","outcome type 1.1 succeeded","intent mouse-click 1.3 ","outcome mouse-click 1.3 succeeded","observation screenshot  succeeded"]'
	same "$(logged '.[0].parameters | [.text, .enter]')" '["a \"b\"",true]'
	same "$(logged 'map(.target | [.kind, .title, .geometry.x, .id > 0]) | unique')" '[["main","target",42,true]]'
	same "$(logged 'all(.time | test("^[0-9-]{10}T[0-9:.]{12}Z$"))')" true
	ok recordctl actions "$SESSION"
	is .actions "$(logged .)"
}

@test "the intent is synced before the first key is written to the server" {
	start_target
	# The recorder alone: strace splits a call over two lines when another process interrupts.
	strace -o calls -y -s 64 -e trace=fdatasync,sendto,write xwitness key a >/dev/null
	same "$(grep -oE 'write\([0-9]+<[^>]*jsonl>|fdatasync|sendto\([0-9]+<socket[^>]*>, "\\n"' calls | cut -d '(' -f 1 | paste -sd ' ')" \
		'write fdatasync sendto write fdatasync'
}

@test "a sender that gets no acknowledgement sends nothing" {
	start_target
	fails 111 not-recorded on_display env XWITNESS_RECORDER_FD=5 /tmp/xwitness/programs/xinput-send key a 5<>/dev/null
	same "$(received)" ''
}

@test "when the log cannot be written, nothing is sent and the log stays whole" {
	start_target
	ok xwitness type "$(printf %0900d 0)"
	run -111 --separate-stderr bash -c "ulimit -f 2; xwitness type $(printf x%0900d 0)"
	is .error not-recorded
	same "$(received 'press x')" ''
	ok xwitness verify
}

@test "a sender killed mid-text leaves an intent with a failed-or-partial outcome" {
	begin_typing
	kill -KILL "$(pgrep -x -P "$RECORDER" xinput-send)"
	await exit "$RECORDER"
	same "$(jq -r .outcome result) $(cat "$RUNTIME/text")" 'failed-or-partial A'
	same "$(logged 'map([.action, .attempt_id, .outcome, .parameters.text])')" \
		'[["type","1.1",null,"Abc"],["type","1.1","failed-or-partial",null],["release","1.3",null,null],["release","1.3","succeeded",null]]'
	ok xwitness verify
}

@test "if the recorder is killed, the sender ends and the next command closes the intent" {
	begin_typing
	local sender
	sender=$(pgrep -x -P "$RECORDER" xinput-send)
	kill -KILL "$RECORDER"
	await exit "$sender"
	same "$(logged length)" 1
	ok xwitness type z
	same "$(cat "$RUNTIME/text") $(logged '.[1] | .attempt_id + " " + .outcome')" 'Az 1.1 failed-or-partial'
}

@test "stop closes an intent that nobody else has" {
	begin_typing
	kill -KILL "$RECORDER"
	ok xwitness stop
	same "$(logged 'last.outcome')" failed-or-partial
	ok xwitness verify
}

@test "stop does not queue behind input, which is logged as cut short" {
	begin_typing
	ok xwitness stop
	await exit "$RECORDER"
	same "$(logged 'last | .outcome + " " + .error')" 'failed-or-partial not-running'
	ok xwitness verify
}

@test "an interrupted drag lets go of the button" {
	start_target
	xwitness mouse drag 1 1 101 101 --steps 2 --duration-ms 600000 >result 2>/dev/null 3>&- &
	await text "$RUNTIME/events" 'move 51,51'
	kill -TERM $!
	await exit $!
	same "$(jq -r '.error + " " + .outcome' result)" 'interrupted failed-or-partial'
	same "$(received ' (down|up) ')" 'target down 1 1,1;target up 1 51,51'
}

@test "a line that a crash cut short is named by verify, then dropped and noted" {
	start_target
	ok xwitness key a
	printf '{"schema":1,"se' >>"$LOG"
	fails 1 verification-failed xwitness verify
	says 'line 3: it is cut short'
	ok xwitness key b
	same "$(logged '.[2] | [.action, .torn_bytes_dropped]')" '["recover",15]'
	ok xwitness verify
}

@test "a capture that was logged but not yet renamed is finished by the next command" {
	start_target
	ok xwitness screenshot --label kept
	mv "$(field .sidecar)" "$SESSION/screenshots/.pending.json"
	ok xwitness key a
	touch "$SESSION/screenshots/.pending."{png,json}
	ok xwitness stop
	same "$(find "$SESSION/screenshots" -type f -printf '%f\n' | sort | paste -sd ' ')" '0001-kept.json 0001-kept.png'
	ok xwitness verify
}

@test "a capture that is refused leaves no file, and one that is killed leaves none after the stop" {
	start_target
	fails 1 no-window xwitness screenshot --title absent --timeout 0
	same "$(ls -A "$SESSION/screenshots")" ''
	xwitness screenshot --title absent --timeout 600 3>&- &
	await text "$SESSION/screenshots/.pending.json" ''
	kill -KILL $!
	ok xwitness verify
	ok xwitness stop
	same "$(ls -A "$SESSION/screenshots")" ''
	ok xwitness verify
}

@test "the next generation freezes the last, checks it, and links to it" {
	start_target
	ok xwitness key a
	ok xwitness stop
	local first=$SESSION/runs/generation-0001.json
	cp "$first" frozen.json
	start_target
	ok xwitness key b
	cmp "$first" frozen.json
	same "$(recorded .previous)" "{\"generation\":1,\"sha256\":\"$(sha256 "$first")\",\"verified\":true}"
	same "$(stat -c %a "$first" "$LOG" | paste -sd ' ')" '400 400'
	cmp "$SESSION/run.json" "$SESSION/runs/generation-0002.json"
	ok recordctl actions --generation 1 "$SESSION"
	is '.actions[0].parameters.keys' '["a"]'
	fails 1 no-generation recordctl actions --generation 3 "$SESSION"
}

@test "a damaged generation is reported by the next start, and stays damaged" {
	start_target
	ok xwitness key a
	ok xwitness stop
	sed -i 1d "$LOG"
	run -0 --separate-stderr xwitness start -- "$TARGET"
	says 'generation 1 is damaged'
	same "$(recorded .previous.verified)" false
	fails 1 verification-failed xwitness verify
}

@test "recordctl alone: notes are write-once, its own fields are its own, and the end is final" {
	ok recordctl begin alone <<<'{"purpose": "test"}'
	recordctl note alone facts echo '{"a": 1}'
	fails 100 usage recordctl note alone facts echo '{"a": 2}'
	fails 100 usage recordctl amend alone <<<'{"provenance": {"other": {}, "facts": {}}}'
	fails 100 usage recordctl amend alone <<<'{"provenance": [{}]}'
	ok recordctl amend alone <<<'{"status": "running", "provenance": {"one": {"b": 1}, "two": {"b": 2}}}'
	is .status running
	same "$(jq -c '.provenance | [.other, .one.b, .two.b]' alone/run.json)" '[null,1,2]'
	fails 100 usage recordctl set alone <<<'{"generation": 7}'
	fails 100 usage recordctl set alone <<<'{"provenance": {}}'
	fails 100 bad-json recordctl set alone <<<'{"a": 1,}'
	fails 111 interrupted recordctl input alone true
	ok recordctl end alone <<<'{"status": "stopped"}'
	is '[.purpose, .provenance, .log]' '["test",{"facts":{"a":1},"one":{"b":1},"two":{"b":2}},{"count":0,"head":null}]'
	fails 1 not-running recordctl set alone <<<'{"a": 1}'
	fails 1 not-running recordctl input alone sh -c 'echo "{\"request\": {\"action\": \"x\"}}"; read x <&3'
	ok recordctl verify alone
}

@test "a record of a newer schema, or a damaged one, gets a clear refusal" {
	ok recordctl begin "$PWD/default" <<<'{}'
	ok recordctl end "$PWD/default" <<<'{}'
	export XWITNESS_ROOT=$PWD
	sed -i 's/"schema": 1/"schema": 2/' default/run.json default/runs/*
	fails 1 newer-schema xwitness status
	fails 1 newer-schema xwitness verify
	echo '{' >default/run.json
	fails 1 damaged-record xwitness status
	ok xwitness list
	is '.sessions[0].status' unreadable
}

@test "the guest's log has a prompt before its newline, and is inert on a terminal" {
	start_script 'printf "\033[2Jsure? " >&2'
	await text "$SESSION/logs/generation-0001/guest.log" 'sure? '
	same "$(xwitness log)" $'\e[2Jsure? '
	same "$(script -qec 'xwitness log' /dev/null </dev/null)" $'\\u001b[2Jsure? \r'
	run -100 xwitness log ../../run
	run -100 xwitness log --generation 2
}

@test "a flood of output is bounded, keeping its beginning and its end" {
	echo '{"limits": {"log_bytes": 30000}}' >profile.json
	start_script 'seq 1000000' --profile profile.json
	ok xwitness stop
	xwitness log >kept
	same "$(head -n 1 kept) $(tail -n 1 kept)" '1 1000000'
	local stored dropped
	stored=$(cat "$SESSION"/logs/generation-0001/guest.log{.first,.previous,} | wc -c)
	dropped=$(sed -n 's/^\[xwitness: \([0-9]*\) bytes dropped\]$/\1/p' kept)
	[ "$stored" -le 30000 ]
	same $((stored + dropped)) "$(seq 1000000 | wc -c)"
	ok xwitness verify
}

@test "a capture reads no more of the log after many captures than after a few" {
	start_target
	reads_after() {
		for _ in $(seq "$1"); do xwitness screenshot --region 0,0,9,9 >/dev/null; done
		strace -f -o calls -e trace=pread64 xwitness screenshot >/dev/null
		grep -c pread64 calls
	}
	[ "$(reads_after 20)" -ge "$(($(reads_after 40) - 5))" ]
}

# ending_with REPLY: a stand-in for a tool, which gives that reply, says that it has succeeded, and stays.
ending_with() {
	cat >tool <<-END
		#!/bin/sh
		echo '{"request": {"action": "wait", "limit_ms": 100}}' >&3
		read -r _ <&3
		echo \$\$ >pid
		trap '' TERM
		printf '%s\n' '$1' '{"end": null}'
		exec tail -f /dev/null
	END
	chmod +x tool
}

@test "a tool that says it has succeeded is not waited for, and does not outlast the command" {
	start_target
	ending_with '{"waited_ms": 0}'
	ok recordctl wait "$SESSION" ./tool
	none_alive "$(cat pid)"
	same "$(logged 'map(.outcome)')" '["succeeded"]'
}

@test "a tool that has reported an error is not believed when it says that it has succeeded" {
	start_target
	ending_with '{"error": "no-window", "message": "there is none"}'
	fails 1 timeout recordctl wait "$SESSION" ./tool
	same "$(logged 'map(.outcome)')" '["refused"]'
}
