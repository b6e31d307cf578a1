#!/usr/bin/env bats
# run, in the place of xvfb-run.

source "$BATS_TEST_DIRNAME/run.bash"

@test "it passes stdio and takes xvfb-run's options, and a success leaves nothing" {
	printf 'one\ntwo\n' >input
	run -0 --separate-stderr bash -c "{ xwitness run -a -s '-ac -screen 0 640x480x16 -nolisten tcp' \
		sh -c 'read x; echo \$x; xdpyinfo | grep -o \" 640x480 \"; echo noise >/dev/stderr'; cat; } <input"
	same "$output" $'one\n 640x480 \ntwo'
	same "$stderr $(sessions)" 'noise '
	head -c 3000000 /dev/urandom >large
	xwitness run --auto-servernum --server-args='-screen 0 64x64x24' cat <large | cmp - large
	same "$(xwitness run sh -c 'echo a; echo b >&2; echo c' 2>&1 </dev/null)" $'a\nb\nc'
	run -0 --separate-stderr bash -c "echo piped | xwitness run --isolated -as '-screen 0 64x64x24+32' sh -c 'tee report </dev/stdin'"
	same "$output" piped
	says "wrote report in a folder of its own, which is kept: $XWITNESS_ROOT/$(sessions)/runtime"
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
	says '-l (--listen-tcp) cannot be honoured'
	run -125 --separate-stderr xwitness run -p XDM-AUTHORIZATION-1 true
	says '-p (--xauth-protocol) cannot be honoured'
	run -125 --separate-stderr xwitness run -s '-extension RANDR' true
	says 'RANDR cannot be turned off'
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

@test "it takes the flags of every distribution's xvfb-run, however they are written" {
	local flags
	for flags in '--auto-servernum --server-num=1' '-a -n 7 -w 3 -f cookie -p .' '-d --auto-display' \
		'-an99 --wait=1 --auth-file cookie --xauth-protocol MIT-MAGIC-COOKIE-1' '--auto --server-n 2'; do
		# shellcheck disable=SC2086
		holds "$(xwitness run $flags '-s-screen 0, 1024x768x24' xdpyinfo)" ' 1024x768 pixels'
	done
	run -0 xwitness run --server-args=':99 -screen 0 800x600x24 -ac +extension RANDR -dpi 120 -noreset' -- xdpyinfo
	holds "$output" '120x120 dots'
	run -0 xwitness run -e server.log true
	[ -f server.log ]
}

@test "in an isolated run, --rw lets a test suite work in its checkout" {
	mkdir fixed
	printf '#!/bin/sh -e\ncat data >result\n! touch fixed/file 2>/dev/null\n' >./test
	chmod 755 test
	echo passed >data
	run -1 xwitness run --isolated ./test
	[ ! -e result ]
	run -0 xwitness run --isolated --session shared --keep-root --rw . --ro fixed ./test
	same "$(cat result) $(stat -c %u result)" "passed $(id -u)"
	SESSION=$XWITNESS_ROOT/shared
	same "$(recorded '.provenance | .configuration.read_write[0] + " " + .sandbox.mounts[$ENV.PWD][:2]')" "$PWD rw"
}

@test "--rw is refused for the records, the system and xwitness itself" {
	local path
	for path in .. "$XWITNESS_ROOT" /usr/share "$TEST_STAGE/prefix" /tmp; do
		fails 100 bad-mount xwitness start --keep-root --rw "$path" -- xterm
	done
	fails 100 usage xwitness start --keep-root -- xterm
}

# bats test_tags=root
@test "in an isolated run, root's own files need --keep-root, which is recorded and makes no set-id file" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	mkdir -m 755 project
	run -125 --separate-stderr xwitness run --isolated --rw project true
	says 'add --keep-root'
	run -0 xwitness run --isolated --session default --keep-root --rw project sh -ec \
		"cd $PWD/project; cp /bin/true a; ! chmod u+s a && ! install -m 2755 a b && test ! -w /proc/sys/kernel/core_pattern"
	same "$(find project -perm /6000)" ''
	same "$(recorded '.provenance | [.configuration.keep_root, .sandbox.host_uid, .x_sandbox.host_uid, .sandbox.capabilities.effective]')" \
		'[true,0,65534,"0000000000000000"]'
}

@test "GLX is on as under xvfb-run, and in an isolated run with --gl" {
	holds "$(xwitness run glxinfo -B)" 'OpenGL renderer'
	holds "$(xwitness run --isolated --gl glxinfo -B)" 'OpenGL renderer'
	run -1 --separate-stderr xwitness run --isolated glxgears
	says 'try --gl'
}

@test "MIT-SHM works, and neither the server nor the guest has the host's shared memory" {
	local segment
	segment=$(ipcmk --shmem 4096 --mode 0666 | grep -o '[0-9]*$')
	run -0 xwitness run --session default sh -c 'share-memory && ipcs -m | grep -c " 666 "; readlink /proc/self/ns/ipc'
	ipcrm --shmem-id "$segment"
	same "${lines[0]} ${lines[1]}" '0 0'
	same "$(recorded .provenance.x_sandbox.namespaces.ipc)" "$(recorded .provenance.sandbox.namespaces.ipc)"
	[ "${lines[2]}" != "$(readlink /proc/self/ns/ipc)" ]
	run -1 xwitness run -s '-extension MIT-SHM' share-memory
	holds "$output" 'there is no MIT-SHM'
}

@test "prune --older-than deletes kept runs that are so old, and many get a notice" {
	local n
	run -3 xwitness run sh -c 'exit 3'
	run -3 xwitness run --session mine sh -c 'exit 3'
	local kept=("$XWITNESS_ROOT"/run-*)
	for n in $(seq 10 27); do cp -a "${kept[0]}" "$XWITNESS_ROOT/run-2020-01-01-000000$n"; done
	run -3 --separate-stderr xwitness run sh -c 'exit 3'
	says '20 sessions of earlier runs are kept'
	ok xwitness prune --older-than 1h
	is '[.discarded, .kept]' '[[],20]'
	fails 100 usage xwitness prune --older-than soon
	ok xwitness prune --older-than 0
	same "$(field '.discarded | length') $(sessions)" '20 mine'
}
