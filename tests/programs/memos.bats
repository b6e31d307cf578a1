#!/usr/bin/env bats
# The keymap that one start saves for the next. settings.bats has the list of the host's settings.

source "$BATS_TEST_DIRNAME/helpers.bash"

# alone SCRIPT: with a /dev/shm of its own. There, keymap FILE [COMMAND] writes a new session's keymap
# to that file, and prints how often the real compiler ran.
alone() {
	keymap() {
		strace -f -o calls -e trace=execve xwitness run --isolated -- sh -c "${2:-:}; xkbcomp -w 0 :0 -" >"$1"
		grep -c 'execve("/host/xkbcomp"' calls || true
	}
	# shellcheck disable=SC2016
	run -0 unshare "${AS_OURSELVES[@]}" --mount sh -ec \
		'mount -t tmpfs memos /dev/shm; exec setpriv --inh-caps=-all --ambient-caps=-all bash -ec "$0"' \
		"$(declare -f keymap); MEMO=/dev/shm/xwitness-$(id -u)-keymap; $1"
}

@test "a later start has the same keymap without compiling it, whatever an earlier guest loaded" {
	alone 'keymap first; keymap german "setxkbmap de"; keymap third'
	same "${lines[*]}" '1 1 0'
	grep -q 'name.group1.="English' first
	grep -q 'name.group1.="German' german
	cmp first third
}

@test "a saved keymap that is cut short, or that others could have written, is not used" {
	# shellcheck disable=SC2016
	alone 'keymap first; truncate -s -1 $MEMO; keymap second; keymap third; chmod 666 $MEMO; keymap fourth'
	same "${lines[*]}" '1 1 0 1'
	cmp first second
}

@test "once the guest runs, not even the X server can change what is saved" {
	start_target
	local memo
	memo=/proc/$(member "$(field .supervisor_pid)" Xvfb)/fd/14
	same "$(readlink "$memo")" '/memfd:keymap (deleted)'
	run -1 dd if=/dev/zero of="$memo" count=1 conv=notrunc
	holds "$output" 'Operation not permitted'
}
