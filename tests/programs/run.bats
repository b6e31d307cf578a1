#!/usr/bin/env bats
# run, in the place of xvfb-run.

source "$BATS_TEST_DIRNAME/helpers.bash"

sessions() {
	find "$XWITNESS_ROOT" -mindepth 1 -maxdepth 1 ! -name .base -printf '%f\n'
}

# What lets the guest write a folder of ours, whoever we are.
WRITABLE=(--keep-root --rw)

@test "it passes stdio and takes xvfb-run's options, and a success leaves nothing" {
	printf 'one\ntwo\n' >input
	run -0 --separate-stderr bash -c "{ xwitness run -a -s '-ac -screen 0 640x480x16 -nolisten tcp' \
		sh -c 'read x; echo \$x; xdpyinfo | grep -o \" 640x480 \"; echo noise >/dev/stderr'; cat; } <input"
	same "$output" $'one\n 640x480 \ntwo'
	same "$stderr $(sessions)" 'noise '
	head -c 3000000 /dev/urandom >large
	xwitness run --auto-servernum --server-args='-screen 0 64x64x24' cat <large | cmp - large
	same "$(xwitness run sh -c 'echo a; echo b >&2; echo c' 2>&1 </dev/null)" $'a\nb\nc'
	run -0 --separate-stderr bash -c "echo piped | xwitness run -as '-screen 0 64x64x24+32' sh -c 'tee report </dev/stdin'"
	same "$output" piped
	says 'wrote report in a folder of its own'
}

@test "a failure passes its status, and keeps a session that verifies" {
	run -3 --separate-stderr xwitness run sh -c 'exit 3'
	same "$stderr" "xwitness: kept session $(sessions)"
	ok xwitness status --session "$(sessions)"
	is .exit.code 3
	ok xwitness verify --session "$(sessions)"
	run -137 xwitness run sh -c 'kill -KILL $$'
	run -0 xwitness run --session named true
	ok xwitness status --session named
	is '[.status, .ended_by]' '["stopped","program"]'
}

@test "its own failures are 125 to 127, with nothing on standard output" {
	printf '#!/nonesuch\n' >broken
	chmod 755 broken
	touch plain
	run -127 --separate-stderr xwitness run nonesuch
	same "$output" ''
	run -127 xwitness run ./broken
	run -126 xwitness run ./plain
	run -125 xwitness run --nonesuch true
	run -125 --separate-stderr xwitness run -s '-fbdir /tmp' true
	says '"-fbdir"'
	run -125 --separate-stderr xwitness run -l true
	says 'unknown option "-l"'
}

@test "signals reach the program, and nothing is left however it is ended" {
	local signal tree
	for signal in TERM KILL; do
		xwitness run --session $signal sh -c 'trap "exit 9" TERM; echo up; tail -f /dev/null & wait' >$signal 3>&- &
		await text $signal up
		tree=$(family $!)
		kill -$signal $!
		wait $! || echo $? >>statuses
		# shellcheck disable=SC2086
		await exit $tree
	done
	same "$(paste -sd ' ' statuses)" '9 137'
	run -141 bash -c 'set -o pipefail; xwitness run yes | head -n 1'
}

@test "on a terminal the program has the terminal, and Ctrl-C reaches its children" {
	mkfifo keys
	script -qec "xwitness run sh -c 'test -t 0 && test -t 1 && sh -c \"echo up; exec tail -f /dev/null\"; echo on'" /dev/null <keys >screen 3>&- &
	exec 7>keys
	await text screen up
	printf '\003' >&7
	await exit $!
	holds "$(cat screen)" 'kept session'
}

@test "runs side by side do not share a display" {
	local n jobs=()
	for n in 1 2 3 4; do
		xwitness run -s "-screen 0 ${n}00x100x24" xdpyinfo >"info-$n" 3>&- &
		jobs+=($!)
	done
	for n in 0 1 2 3; do wait "${jobs[n]}"; done
	same "$(grep -ho '[0-9]*x100 pixels' info-? | paste -sd ,)" '100x100 pixels,200x100 pixels,300x100 pixels,400x100 pixels'
}

@test "--rw lets a test suite work in its checkout; without it the failure says so" {
	mkdir -p project/fixed
	printf '#!/bin/sh -e\ncat data >result\n! touch fixed/file 2>/dev/null\n' >project/test
	chmod 755 project/test
	echo passed >project/data
	cd project
	run -1 --separate-stderr xwitness run ./test
	says 'try --rw .'
	[ ! -e result ]
	run -0 xwitness run --session shared "${WRITABLE[@]}" . --ro fixed ./test
	same "$(cat result) $(stat -c %u result)" "passed $(id -u)"
	SESSION=$XWITNESS_ROOT/shared
	same "$(recorded '.provenance | .configuration.read_write[0] + " " + .sandbox.mounts[$ENV.PWD][:2]')" "$PWD rw"
}

@test "--rw is refused for the records, the system and xwitness itself" {
	local path
	for path in . "$XWITNESS_ROOT" /usr/share "$TEST_STAGE/prefix" /tmp; do
		fails 100 bad-mount xwitness start "${WRITABLE[@]}" "$path" -- xterm
	done
	fails 100 usage xwitness start --keep-root -- xterm
}

# bats test_tags=root
@test "root's own files need --keep-root, which is recorded and makes no set-id file" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	mkdir -m 755 project
	run -125 --separate-stderr xwitness run --rw project true
	says 'add --keep-root'
	run -0 xwitness run --session default --keep-root --rw project sh -ec \
		"cd $PWD/project; cp /bin/true a; ! chmod u+s a && ! install -m 2755 a b && test ! -w /proc/sys/kernel/core_pattern"
	same "$(find project -perm /6000)" ''
	same "$(recorded '.provenance | [.configuration.keep_root, .sandbox.host_uid, .x_sandbox.host_uid, .sandbox.capabilities.effective]')" \
		'[true,0,65534,"0000000000000000"]'
}

@test "--gl turns GLX on" {
	run -0 xwitness run --gl glxinfo -B
	holds "$output" 'OpenGL renderer'
	run -1 --separate-stderr xwitness run glxgears
	says 'try --gl'
}
