#!/usr/bin/env bats
# Starting, stopping, and ending in other ways.
# shellcheck disable=SC2046,SC2086

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "stop leaves no process, socket or FIFO, and stopping twice is harmless" {
	start_target
	local processes
	processes=$(family "$(field .supervisor_pid)")
	holds "$(ps -o comm= -p "$(paste -sd , <<<"$processes")" | sort -u | paste -sd ' ')" \
		'Xvfb bwrap guest-init guest-log s6-supervise s6-svscan session-keeper session-ns target'
	ok xwitness stop
	is '[.status, .ended_by, .exit, .forced_stop]' '["stopped","request",{"code":null,"signal":15},false]'
	none_alive $processes
	same "$(find . -type s -o -type p)" ''
	same "$(recorded .cleanup.processes_gone)" true
	cp "$SESSION/run.json" before.json
	ok xwitness stop
	is .status stopped
	cmp before.json "$SESSION/run.json"
}

# survives_kill NAME ERROR
survives_kill() {
	start_target
	local keeper processes
	keeper=$(field .supervisor_pid)
	processes=$(family "$keeper")
	ok xwitness key a
	kill -KILL "$(member "$keeper" "$1")"
	await exit $processes
	same "$(find . -type s -o -type p)" ''
	ok xwitness status
	is '[.status, .failure.error]' "[\"failed\",\"$2\"]"
	fails 1 not-running xwitness key b
	start_target
	is .generation 2
	ok xwitness stop
	ok xwitness verify
	is .log_lines 2
}

@test "SIGKILL of the supervisor leaves nothing, and the next start works" {
	survives_kill session-keeper supervisor-lost
}

@test "SIGKILL of session-ns leaves nothing" {
	survives_kill session-ns sandbox-failed
}

@test "SIGKILL of s6-svscan leaves nothing" {
	survives_kill s6-svscan sandbox-failed
}

@test "SIGKILL of Xvfb ends the session, and is named as the cause" {
	survives_kill Xvfb x-server-died
}

@test "SIGKILL of the guest's s6-supervise does not run the program twice" {
	start_script 'echo ran >>runs'
	local processes
	processes=$(family "$(field .supervisor_pid)")
	kill -KILL "$(ps -o pid=,args= -p "$(paste -sd , <<<"$processes")" | awk '/s6-supervise guest$/ { print $1 }')"
	await exit $processes
	same "$(cat "$RUNTIME/runs") $(recorded .status)" 'ran failed'
}

@test "a start straight after SIGKILL ends the lost generation itself" {
	start_target
	kill -KILL "$(field .supervisor_pid)"
	await exit "$(field .supervisor_pid)"
	start_target
	same "$(jq -r .failure.error "$SESSION/runs/generation-0001.json")" supervisor-lost
	same "$(recorded .previous.verified)" true
}

@test "a program that exits ends the session, and its status is recorded" {
	start_target
	local processes
	processes=$(family "$(field .supervisor_pid)")
	ok xwitness key F8
	await exit $processes
	ok xwitness status
	is '[.status, .ended_by, .exit]' '["failed","program",{"code":7,"signal":null}]'
	fails 1 not-running xwitness screenshot
	says 'exited with status 7'
	ok xwitness stop
	ok xwitness verify
}

@test "a program that exits with 0 has stopped, not failed" {
	ok xwitness start -- xterm
	local keeper
	keeper=$(field .supervisor_pid)
	ok xwitness type --enter exit
	await exit "$keeper"
	same "$(recorded '[.status, .ended_by, .exit.code]')" '["stopped","program",0]'
}

@test "exit 143 is told from death by SIGTERM" {
	fails 1 program-exited xwitness start -- sh -c 'exit 143'
	is .exit '{"code":143,"signal":null}'
	fails 1 program-exited xwitness start -- sh -c 'kill -TERM $$'
	is .exit '{"code":null,"signal":15}'
}

@test "a program that ignores SIGTERM is killed, and stop exits 2 once" {
	start_target --ignore-term
	run -2 --separate-stderr xwitness stop --timeout 0.2
	is '[.status, .forced_stop, .state_may_be_incomplete, .exit.signal]' '["forced-stopped",true,true,9]'
	ok xwitness stop
	ok xwitness verify
}

@test "a second stop can hurry the first" {
	start_script "trap 'echo told' TERM; $TARGET & while :; do wait; done"
	xwitness stop --timeout 600 >/dev/null 2>&1 3>&- &
	await text "$SESSION/logs/generation-0001/guest.log" told
	run -2 --separate-stderr xwitness stop --timeout 0
	is .exit.signal 9
	await exit $!
}

@test "a program behind a wrapper gets its chance to save" {
	printf '%s\n' "trap 'echo saved >saved; exit' TERM" "$TARGET & wait" >inner
	start_script 'sh inner; true' --put inner
	ok xwitness stop
	same "$(cat "$RUNTIME/saved")" saved
}

@test "a damaged run.json does not keep a session from being stopped or discarded" {
	start_target
	: >"$SESSION/run.json"
	ok xwitness stop
	is .status stopped
	: >"$SESSION/run.json"
	fails 1 damaged-record xwitness stop
	ok xwitness stop --discard
	[ ! -e "$SESSION" ]
}

@test "a missing program is refused before anything is made" {
	fails 100 no-program xwitness start -- no-such-program
	fails 100 no-program xwitness start -- 'xterm -e true'
	says 'separate words'
	touch plain
	fails 100 no-program xwitness start -- ./plain
	[ ! -e "$SESSION" ]
}

@test "a script whose interpreter is not in the sandbox fails the start" {
	printf '#!%s\n' "$TARGET" >script
	chmod 755 script
	fails 1 no-program xwitness start -- ./script
	says 'interpreter'
}

@test "a program that dies at start fails it with the end of its log" {
	fails 1 program-exited xwitness start --timeout 600 -- sh -c 'seq 100; printf "\033[31mno luck\n" >&2; exit 3'
	says 'status 3'
	says '100\n\u001b[31mno luck'
	is .log_tail $'97\n98\n99\n100\n\e[31mno luck'
	same "$(mentions "$SESSION")" ''
	ok xwitness verify
}

@test "a program that shows no window fails the start, and is ended" {
	fails 1 no-window xwitness start --timeout 3 -- sh -c "echo still here; exec cat - $PWD/mark"
	says 'still here'
	same "$(mentions "$PWD/mark")$(mentions "$SESSION")" ''
	same "$(recorded .status)" failed
}

@test "an interrupted start takes its session down" {
	mkdir -p "$XWITNESS_ROOT"
	xwitness start --timeout 600 -- sh -c 'echo up; exec cat' >/dev/null 2>&1 3>&- &
	local starter=$! processes
	await text "$SESSION/logs/generation-0001/guest.log" up
	processes=$(family $starter)
	kill -KILL $starter
	await exit $processes
	same "$(recorded .status)" stopped
}

@test "start returns inside a command substitution, and passes on no descriptor" {
	same "$(xwitness start -- "$TARGET" 8>held 2>&1 | jq -r .status)" running
	local process
	for process in $(family "$(recorded .supervisor_pid)"); do
		same "$(find "/proc/$process/fd" -lname '*/held' 2>/dev/null)" ''
	done
}

@test "a second start is refused, and the first goes on" {
	start_target
	fails 1 already-running xwitness start --fresh -- "$TARGET"
	ok xwitness type a
	same "$(cat "$RUNTIME/text") $(recorded .generation)" 'a 1'
}

@test "of simultaneous starts of one session, exactly one wins" {
	local i starters=()
	for i in 1 2 3 4; do
		xwitness start -- "$TARGET" >"result-$i" 2>/dev/null 3>&- &
		starters+=($!)
	done
	await exit "${starters[@]}"
	same "$(jq -r '.error // .status' result-* | sort | paste -sd ' ')" \
		'already-running already-running already-running running'
}

@test "several sessions run at once, each with its own input" {
	local name jobs=()
	for name in one two three four; do
		{ xwitness start --session $name -- "$TARGET" && XWITNESS_SESSION=$name xwitness type $name; } >/dev/null 3>&- &
		jobs+=($!)
	done
	await exit "${jobs[@]}"
	for name in one two three four; do
		same "$(cat "$XWITNESS_ROOT/$name/runtime/text")" $name
	done
	ok xwitness --session two stop
	ok xwitness list
	is '.sessions | map(.session + " " + .status)' '["four running","one running","three running","two stopped"]'
}

@test "serve notifies when ready, and SIGTERM stops it" {
	mkfifo ready
	xwitness serve --notify-fd 5 -- "$TARGET" 5>ready >result 3>&- &
	read -r <ready
	same "$(jq -r '"\(.status) \(.supervisor_pid)"' result)" "running $!"
	ok xwitness type a
	kill -TERM $!
	wait $!
	same "$(recorded .status) $(cat "$RUNTIME/text")" 'stopped a'
	fails 100 usage xwitness serve --notify-fd 8 -- "$TARGET"
}

@test "the runtime is kept between generations, unless --fresh" {
	start_script 'echo one >kept; mkdir -p locked/inner; ln -s '"$HOME"' link; chmod 0 locked/inner locked'
	ok xwitness stop
	touch "$HOME/precious"
	start_target
	same "$(cat "$RUNTIME/kept")" one
	ok xwitness stop
	ok xwitness start --fresh -- "$TARGET"
	same "$(cd "$RUNTIME" && echo *)" 'clicks events home text'
	[ -e "$HOME/precious" ]
}

@test "stop --discard deletes the session, and may be repeated" {
	start_target
	ok xwitness stop --discard
	is '[.status, .discarded]' '["stopped",true]'
	same "$(ls -A "$XWITNESS_ROOT")" .seal-key
	ok xwitness stop --discard
	is .status absent
	fails 1 not-running xwitness status
}

@test "a folder without our marker is never adopted or deleted" {
	mkdir -p "$SESSION/runtime" "$XWITNESS_ROOT/empty"
	echo mine >"$SESSION/runtime/file"
	fails 1 not-a-session xwitness start --fresh -- "$TARGET"
	fails 1 not-a-session xwitness stop --discard
	fails 1 not-a-session xwitness start --session empty -- "$TARGET"
	same "$(cd "$XWITNESS_ROOT" && find . | sort | paste -sd ' ')" \
		'. ./.seal-key ./default ./default/runtime ./default/runtime/file ./empty'
	ok xwitness list
	is .sessions '[]'
}

@test "a link to a session is not that session" {
	ok xwitness start --session real -- "$TARGET"
	ln -s real "$SESSION"
	fails 1 not-a-session xwitness stop --discard
	ok xwitness key --session real a
}

@test "sessions go under XDG_STATE_HOME, or HOME, and are private" {
	unset XWITNESS_ROOT
	fails 1 program-exited xwitness start -- true
	same "$(stat -c %a "$HOME/.local/state/xwitness/default")" 700
	XDG_STATE_HOME=$PWD/xdg fails 1 program-exited xwitness start -- true
	is .session_dir "$PWD/xdg/xwitness/default"
}

@test "arguments reach the program unchanged" {
	local words=('' ' ' '$AS_USER' '${GUEST_COMMAND}' '{' '}' $'a\nb' '"' "\\" '3:abc,' '--' '--help')
	fails 1 program-exited xwitness start --session 'odd name $x' --env 'V=$V 1:,' sh -c 'printf "<%s>" "$V" "$@"' sh "${words[@]}"
	same "$(xwitness log --session 'odd name $x')" "$(printf '<%s>' '$V 1:,' "${words[@]}")"
}

@test "a launcher that returns before the window is up hands the session to what it started" {
	ok xwitness start --ro "$FIXTURES" -- sh -c "(tail --pid=\$\$ -s 0.01 -f /dev/null; exec $TARGET) &"
	ok xwitness type a
	same "$(cat "$RUNTIME/text")" a
	run xwitness key F8
	ok xwitness wait --exit
	is .exit.code 7
}

@test "a program that goes into the background keeps its session, and stops cleanly" {
	start_target
	local first
	first=$(member "$(field .supervisor_pid)" target)
	ok xwitness key Pause
	await exit "$first"
	ok xwitness type a
	same "$(cat "$RUNTIME/text")" a
	ok xwitness stop
	is .status stopped
}

@test "what a program leaves running does not keep its session" {
	ok xwitness start -- xterm -e sh -c 'setsid tail -f /dev/null & read -r line'
	run xwitness key Return
	ok xwitness wait --exit
	is .exit.code 0
}

@test "a lock file from the last generation does not name a live process" {
	local script='! kill -0 "$(cat lock)" || exit; echo $$ >lock'
	start_script "$script"
	ok xwitness stop
	start_script "$script"
}

@test "the guest and its server may use every processor that the caller may" {
	local allowed
	allowed=$(grep Cpus_allowed_list /proc/self/status)
	start_target
	same "$(xwitness exec grep Cpus_allowed_list /proc/self/status)" "$allowed"
	same "$(grep Cpus_allowed_list "/proc/$(member "$(recorded .supervisor_pid)" Xvfb)/status")" "$allowed"
}
