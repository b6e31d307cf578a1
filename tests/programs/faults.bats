#!/usr/bin/env bats
# Crashes, full disks and stale records. tests/stress kills every process at every stage.

source "$BATS_TEST_DIRNAME/faults.bash"

# at STAGE NAME
at() {
	reach "$1"
	survives "$(member "${COMMAND:-0}" "$2" | grep . || member "$(recorded .supervisor_pid)" "$2")"
}

@test "SIGKILL during a start" {
	reach staging
	survives "$(copier)"
	at server session-keeper
	at window guest-init
}

@test "SIGKILL during input, and during a stop" {
	at typing Xvfb
	at stopping session-keeper
}

@test "a recorder that is killed at any sync or rename loses nothing that it acknowledged" {
	start_target
	local call verb name when killed=0
	# A key syncs its intent and its outcome; a screenshot its picture, sidecar, line and folder.
	for call in key:fdatasync:when={1,2} screenshot:{fdatasync:when={1,2,3},renameat:when={1,2},fsync:when=1}; do
		IFS=: read -r verb name when <<<"$call"
		# shellcheck disable=SC2046
		run -137 strace -o /dev/null -e "trace=$name" -e "inject=$name:signal=KILL:$when" xwitness "$verb" $([ "$verb" != key ] || echo a)
		ok xwitness key $((killed++))
	done
	same "$(cat "$RUNTIME/text")" 0a1234567
	same "$(logged 'map(.outcome // empty)[:3]')" '["failed-or-partial","succeeded","succeeded"]'
	same "$(cd "$SESSION/screenshots" && echo *.png)" "$(echo 000{1,2,3,4}-screenshot.png)"
	ok xwitness stop
	ok xwitness verify
}

@test "on a full disk nothing is sent, stop works, and the records are whole" {
	cat >scenario <<-'END'
		set -e
		mount -t tmpfs -o size=4m small state
		exec setpriv --inh-caps=-all --ambient-caps=-all bash -ec '
			xwitness start -- target >/dev/null
			xwitness key a >/dev/null
			cat /dev/zero >state/filler 2>/dev/null || true
			xwitness type "$(printf %05000d 0)" || true
			xwitness screenshot || true
			xwitness stop >stopped
			pgrep -c -x "Xvfb|target" >left || true
			rm state/filler
			cp state/default/runtime/text .
			xwitness status >status
			xwitness verify >verified'
	END
	mkdir state
	run -0 --separate-stderr unshare --mount --pid --fork --mount-proc "${AS_OURSELVES[@]}" bash scenario
	same "$(jq -r .error <<<"$output" | paste -sd ' ')" 'not-recorded not-recorded'
	says 'No space left on device'
	same "$(cat text left) $(pick .status <status)" 'a0 stopped'
}

@test "a read-only root can be read and verified, and refuses a start" {
	start_target
	kill -KILL "$(field .supervisor_pid)"
	await exit "$(field .supervisor_pid)"
	run -0 --separate-stderr unshare --mount "${AS_OURSELVES[@]}" sh -c 'mount --bind -o ro state state
		exec setpriv --inh-caps=-all --ambient-caps=-all sh -c "xwitness status; xwitness verify; xwitness key a; xwitness start -- xterm; true"'
	same "$(jq -r '.error // .status // .verified' <<<"$output" | paste -sd ' ')" 'failed true not-running system'
	says 'Read-only file system'
}

@test "a very deep root works, and one past the system's limit is refused" {
	XWITNESS_ROOT=$PWD$(printf '/%0200d' $(seq 17))
	start_target
	ok xwitness key a --screenshot
	run -0 xwitness exec true
	ok xwitness stop
	ok xwitness verify
	XWITNESS_ROOT=$XWITNESS_ROOT$(printf '/%0200d' $(seq 5)) fails 111 system xwitness start -- "$TARGET"
	says 'File name too long'
}

@test "a record from before a reboot, whose pids are now another's, leads to no process" {
	start_target
	tail -f /dev/null 3>&- &
	SERVERS+=($!)
	cp -R "$SESSION" "$XWITNESS_ROOT/copy"
	local file
	for file in "$XWITNESS_ROOT"/copy/{run.json,runs/*}; do
		jq ".supervisor_pid = $! | .init_pid = $!" "$SESSION/run.json" >"$file"
	done
	fails 1 not-running xwitness key --session copy a
	ok xwitness stop --session copy
	is .failure.error supervisor-lost
	kill -0 $!
	same "$(received)" ''
}

@test "status and stop do not queue behind a wait" {
	reach waiting
	ok xwitness status
	ok xwitness key b
	ok xwitness stop
	await exit "$COMMAND"
	same "$(pick .error <result)" not-running
}
