#!/usr/bin/env bats
# Many sessions, many cycles, and a long log.

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

@test "50 sessions at once each get their own input, and show their own pixels" {
	local n
	seq 50 | xargs -P 50 -I{} xwitness start --session s{} --timeout 120 -- "$TARGET" main,0,0,1{},100,s{} >started 3>&-
	same "$(jq -s 'map(select(.status == "running" and .window_title == .session)) | length' started)" 50
	seq 50 | xargs -P 50 -I{} xwitness type --session s{} --timeout 120 'É{}' --screenshot >typed
	same "$(jq -s 'map(.screenshot.pixel_sha256) | unique | length' typed)" 50
	seq 50 | xargs -P 50 -I{} xwitness stop --session s{} >/dev/null
	for n in $(seq 50); do
		same "$(cat "$XWITNESS_ROOT/s$n/runtime/text")" "É$n"
		ok xwitness verify --session "s$n"
	done
	same "$(mentions "$XWITNESS_ROOT")" ''
}

@test "500 starts and stops leave no process, mount, namespace or file behind" {
	cat >scenario <<-'END'
		set -e
		census() { echo "$(lsns -n | wc -l) $(wc -l </proc/self/mountinfo) $(pgrep -c -r R,S,D,T .) $(find /tmp /dev/shm -xdev | wc -l)"; }
		census >before
		for n in $(seq 500); do
			xwitness start -- target >/dev/null
			xwitness stop
		done >stops
		census >after
	END
	private bash scenario
	cmp before after
	same "$(jq -s 'map(select(.status == "stopped" and (.cleanup | all))) | length' stops)" 500
	ok xwitness verify
	is .generations 500
}

# cost: the milliseconds of processor time and the peak KiB of a verify.
cost() {
	/usr/bin/time -f '%U %S %M' -o usage xwitness verify >/dev/null
	awk '{ print int(1000 * ($1 + $2)), $3 }' usage
}

@test "100,000 actions in one log verify in constant memory" {
	start_target
	local small large
	seq 10000 | xargs -I{} xwitness key a >/dev/null
	read -ra small < <(cost)
	seq 90000 | xargs -I{} xwitness key a >/dev/null
	read -ra large < <(cost)
	echo "# verify: 10,000 actions ${small[0]} ms ${small[1]} KiB; 100,000 actions ${large[0]} ms ${large[1]} KiB" >&3
	same "$(wc -c <"$RUNTIME/text")" 100000
	[ $((large[1] - small[1])) -lt 1024 ]
	ok xwitness stop
	ok xwitness verify
	is .log_lines 200000
}
