#!/usr/bin/env bats
# The ways in and out of a session besides its display: exec, with, put, get and --forward.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "exec runs in the guest's own sandbox, with stdio and status, and is logged" {
	local look='readlink /proc/self/ns/*; grep -E "^(Cap|NoNew|Seccomp|Uid)" /proc/self/status; ls /proc/self/fd; pwd; env | sort'
	start_script "sh -c '$look' >seen" --env MINE=yes
	same "$(xwitness exec sh -c "$look" </dev/null | grep -v -e ^_= -e ^SHLVL=)" "$(grep -v -e ^_= -e ^SHLVL= "$RUNTIME/seen")"
	run -5 xwitness exec sh -c 'tr a-z A-Z; exit 5' <<<text
	same "$output" TEXT
	run -127 xwitness exec nonesuch
	same "$(logged '.[2:4] | map([.action, .parameters.program[0], .result.status])')" '[["exec","sh",null],["exec-ended","sh",5]]'
	run -0 xwitness exec --detach xclock
	ok xwitness wait --title xclock
	ok xwitness stop
	is .cleanup '{"processes_gone":true,"socket_gone":true,"scratch_gone":true}'
	run -125 xwitness exec true
	ok xwitness verify
}

@test "what exec runs ends with its caller, and its caller with the session" {
	start_target
	xwitness exec sh -c 'echo up; exec tail -f /dev/null' >first 3>&- &
	await text first up
	local program
	program=$(member "$(recorded .supervisor_pid)" tail)
	[ -n "$program" ] || program=$(member "$(recorded .supervisor_pid)" sh)
	kill -KILL $!
	await exit "$program"
	xwitness exec sh -c 'echo up; exec tail -f /dev/null' >second 2>&1 3>&- &
	await text second up
	ok xwitness stop
	wait $! || echo $? >status
	same "$(cat status)" 143
}

@test "with runs a host tool on the session's display, with the host's files, and is logged" {
	start_target
	run -0 xwitness with sh -c 'xdotool mousemove 52 62 click 1 && import -window root "$1"' sh "$PWD/root.png"
	same "$(received down)" 'target down 1 10,10'
	ok xwitness screenshot --root
	is .pixel_sha256 "$(pixel_digest root.png)"
	same "$(logged '.[0] | [.action, .parameters.unrecorded_input_possible]')" '["with",true]'
	run -4 xwitness with sh -c 'exit 4'
	run -127 xwitness with nonesuch
	ok xwitness stop
	run -125 xwitness with true
}

@test "with cannot reach the host's display, and refuses sensitive regions unless told" {
	echo '{"sensitive": [{"x": 1, "y": 1, "width": 9, "height": 9}]}' >profile.json
	cat >scenario <<-'END'
		set -e
		xwitness start --profile profile.json --screen 320x200 -- target >/dev/null
		xwitness with true 2>refusal || echo $? >>refusal
		xwitness with --show-sensitive sh -c 'ls /tmp/.X11-unix; xdpyinfo' >seen
		xwitness stop >/dev/null
	END
	private with-xvfb '-screen 0 640x480x24' bash scenario
	holds "$(cat refusal)" $'--show-sensitive\n125'
	same "$(grep -oE '^X0|[0-9x]+ pixels' seen)" '320x200 pixels'
}

@test "put and get move files whole, with their digests in the log" {
	start_target
	head -c 300000 /dev/urandom >'données É'
	chmod 700 'données É'
	ok xwitness put 'données É'
	is .sha256 "$(sha256 'données É')"
	ok xwitness put - deep/er/note <<<text
	same "$(xwitness exec sh -c 'test -x "données É" && echo more >>deep/er/note && cat deep/er/note')" $'text\nmore'
	xwitness get 'données É' | cmp - 'données É'
	same "$(logged 'last | [.action, .result.sha256]')" "[\"get\",\"$(sha256 'données É')\"]"
	fails 100 bad-file xwitness put missing
	fails 100 bad-file xwitness put .
	ok xwitness stop
	same "$(xwitness get deep/er/note)" $'text\nmore'
	fails 1 not-running xwitness put 'données É'
	ok xwitness verify
}

@test "put and get follow no link that the guest planted, and do not hang on its FIFO" {
	mkdir -m 777 outside
	echo secret >outside/file
	chmod 666 outside/file
	start_script "ln -s $PWD/outside/file link; ln -s $PWD/outside folder; mkfifo fifo; printf '\\033[2J' >escape"
	local name
	for name in link folder/file fifo missing; do
		run -1 --separate-stderr xwitness get $name
		same "$output" ''
	done
	run -100 xwitness get ../run.json
	fails 1 no-file xwitness put - folder/file <<<new
	fails 100 usage xwitness put - /etc/passwd <<<new
	ok xwitness put - link <<<new
	ok xwitness put - fifo <<<new
	same "$(cat outside/file "$RUNTIME/link" "$RUNTIME/fifo")" $'secret\nnew\nnew'
	script -qec 'xwitness get escape' /dev/null >terminal </dev/null
	run -1 grep -q $'\e' terminal
}

@test "--forward opens that one port of the host's loopback, and is recorded" {
	listen EXEC:cat
	local closed=$PORT
	listen EXEC:cat
	start_script true --forward "$PORT" --forward 81
	head -c 2000000 /dev/urandom >large
	xwitness exec socat -t 30 - "TCP:localhost:$PORT" <large | cmp - large
	run -1 xwitness exec socat /dev/null "TCP:127.0.0.1:$closed"
	same "$(recorded .provenance.forward.ports)" "[81,$PORT]"
	same "$(recorded '.provenance.forward.host_uid > 0')" true
	kill -KILL "$(member "$(recorded .supervisor_pid)" port-relay)"
	ok xwitness wait --exit
	is .failure.error service-failed
	run -1 --separate-stderr xwitness run --isolated socat /dev/null "TCP:127.0.0.1:$PORT"
	says '--forward PORT'
	fails 100 usage xwitness start --forward 70000 -- xterm
}
