#!/usr/bin/env bats
# SIGKILL of each process, at each stage; and at random moments between the stages.

source "$BATS_TEST_DIRNAME/../programs/faults.bash"

each_victim() {
	local n=0 victim
	while reach "$1" && victim=$(victims | sed -n "$((n + 1))p") && [ -n "$victim" ]; do
		survives "$victim"
		n=$((n + 1))
	done
	recovers "$(victims)"
	echo "# $1: $n processes" >&3
	[ $n -gt 2 ]
}

@test "while staging" { each_victim staging; }
@test "while the server starts" { each_victim server; }
@test "while the window is awaited" { each_victim window; }
@test "while it runs" { each_victim running; }
@test "during input" { each_victim typing; }
@test "during a script, with a trace and accessibility" { each_victim scripted; }
@test "between an input and its picture" { each_victim settling; }
@test "during a wait" { each_victim waiting; }
@test "during a stop" { each_victim stopping; }

@test "at random moments of a whole session" {
	local round killed=0 pids
	RANDOM=1
	for round in $(seq 150); do
		setsid sh -c "xwitness start -- $TARGET && xwitness type abc --screenshot --settle-for 0.02 && xwitness stop" >/dev/null 2>&1 3>&- &
		COMMAND=$! ACKNOWLEDGED=0
		# The moment is the thing that is varied here.
		sleep "0.$(printf %03d $((RANDOM % 300)))"
		mapfile -t pids < <({ family $COMMAND; pgrep -f "session-keeper.*$SESSION" | while read -r pid; do family "$pid"; done; } | sort -u)
		echo "round $round"
		if kill -KILL "${pids[RANDOM % ${#pids[@]}]}" 2>/dev/null; then killed=$((killed + 1)); fi
		await exit $COMMAND
		# shellcheck disable=SC2046
		await exit $(pgrep -s $COMMAND) $COMMAND
		[ ! -e "$SESSION/run.json" ] || recovers "$(pgrep -f "session-keeper.*$SESSION"; printf '%s\n' "${pids[@]}")"
	done
	echo "# $killed processes were killed" >&3
	[ $killed -gt 30 ]
}
