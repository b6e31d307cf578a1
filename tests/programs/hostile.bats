#!/usr/bin/env bats
# A guest that misbehaves, and the limits on it. sandbox.bats has what it cannot see.

source "$BATS_TEST_DIRNAME/helpers.bash"

# misbehave MODE...: beside the guest, in its sandbox.
misbehave() {
	xwitness exec --detach "$FIXTURES/misbehave" "$@"
	ok xwitness wait --log 'done'
}

ends_well() {
	ok xwitness stop
	is .cleanup '{"processes_gone":true,"socket_gone":true,"scratch_gone":true}'
	ok xwitness verify
}

@test "it finds no socket but its display's, and no trace of another session" {
	ok xwitness start --session other -- "$TARGET"
	start_target
	xwitness exec find / \( -path /proc -o -path /usr -o -path /etc \) -prune -o -exec stat -c '%F %n' {} + >seen
	same "$(grep -E '^(socket|fifo)|run\.json|\.jsonl|/other' seen)" 'socket /tmp/.X11-unix/X0'
	same "$(xwitness exec sh -c 'cat /proc/[0-9]*/comm' | grep -v cat | paste -sd ' ')" 'guest-init target sh'
}

@test "links and FIFOs in its runtime harm no later start, stop or discard" {
	mkdir -m 777 outside
	echo kept >outside/file
	chmod 666 outside/file
	echo new | tee a b >c
	start_script "ln -s $PWD/outside/file a; mkfifo b; ln -s $PWD/outside/file .replacement; rmdir home; ln -s $PWD/outside home; mkdir -p d/e; chmod 0 d"
	xwitness exec chmod 0 .
	ends_well
	ok xwitness start --put a --put b --put c -- "$TARGET"
	same "$(cat "$RUNTIME"/{a,b,c} | uniq -c | tr -d ' ')" 3new
	ok xwitness stop --discard
	same "$(ls outside) $(cat outside/file) $(ls "$XWITNESS_ROOT")" 'file kept '
}

@test "under thousands of windows with hostile titles every command works, and the text stays inert" {
	start_script true
	misbehave windows 3000
	ok xwitness windows
	is '.windows | length' 3001
	fails 1 ambiguous-window xwitness key a
	is '.candidates | length' 50
	local last
	last=$(field '.candidates[-1].window_id')
	ok xwitness type --title ^target exact
	ok xwitness mouse click 1 1 --window "$last" --screenshot
	script -qec "xwitness key a; xwitness wait --window $last --gone --timeout 0; xwitness audit" /dev/null >terminal </dev/null
	holds "$(cat terminal)" owned
	run -1 env LC_ALL=C grep -rP '\x1b|\x07|\xc2\x9b|\xff|\xe2\x80\xae' terminal "$LOG" "$SESSION"/screenshots/*.json
	same "$(cat "$RUNTIME/text")" exact
	ends_well
}

@test "while it holds the server, commands end by their deadlines and say so" {
	start_script true
	misbehave grab
	fails 1 timeout xwitness type lost --settle --timeout 0.1
	fails 1 timeout xwitness clipboard set lost --timeout 0.1
	fails 1 timeout xwitness release --timeout 0.1
	ok xwitness audit
	same "$(logged 'map(select(.phase == "outcome") | .outcome) | unique')" '["refused"]'
	ends_well
}

@test "it cannot fork past its limit, which is recorded with the hit" {
	start_script true --limit processes=30
	misbehave fork 200
	ok xwitness wait --log children
	is .line 'children 27'
	run -126 xwitness exec true
	ok xwitness key a
	ends_well
	same "$(recorded '[.provenance.sandbox.limits.processes, .limits_hit]')" '[30,["processes"]]'
}

@test "its scratch space, files and log are bounded, and each hit is recorded" {
	start_script 'head -c 3M /dev/zero >/tmp/a; head -c 3M /dev/zero >/dev/shm/a; touch /dev/a; seq 100000' \
		--limit tmp=1M --limit file_bytes=2m --limit log=3K
	run -153 xwitness exec sh -c 'exec head -c 3M /dev/zero >large'
	same "$(xwitness exec stat -c %s /tmp/a /dev/shm/a large | paste -sd ' ')" '1048576 1048576 2097152'
	ends_well
	same "$(recorded .limits_hit)" '["tmp_bytes","file_bytes","log_bytes"]'
	same "$(recorded '.provenance.sandbox.mounts["/tmp"]')" 'rw tmpfs size=1024k'
}

@test "an address-space cap and a lifetime are optional, and hold" {
	local greedy=(dd if=/dev/zero of=/dev/null bs=100M count=1)
	run -0 xwitness run --isolated "${greedy[@]}"
	run -1 xwitness run --isolated --limit address_space=50M "${greedy[@]}"
	holds "$output" 'memory exhausted'
	run -143 --separate-stderr xwitness run --isolated --session default --limit lifetime=1 tail -f /dev/null
	same "$(recorded '[.status, .ended_by, .limits_hit]')" '["stopped","lifetime",["lifetime_seconds"]]'
	fails 100 usage xwitness start --limit memory=1G -- xterm
	fails 100 usage xwitness start --limit processes=1K -- xterm
	fails 100 usage xwitness start --limit log=1 -- xterm
}

@test "with --untrusted it cannot forge input, and still gets ours" {
	start_script true
	ok xwitness key a
	misbehave forge
	same "$(received press)" 'target press a;target press x'
	ok xwitness stop
	start_script true --untrusted
	ok xwitness key a
	misbehave forge
	ok xwitness wait --log 'forging fails'
	ok xwitness type é
	is .delivery sent
	await text "$RUNTIME/text" é
	same "$(cat "$RUNTIME/text")" aé
	same "$(recorded .provenance.x_server.untrusted_cookie_lacks_xtest)" true
	fails 1 x-check-failed private with-xvfb '-extension SECURITY -extension MIT-SHM -nolisten tcp' xvfb-guard --untrusted-cookie cookie
}
