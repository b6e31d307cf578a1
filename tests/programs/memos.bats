#!/usr/bin/env bats
# The keymap and the OpenGL formats that one start saves for the next. settings.bats has the list of the host's settings.

source "$BATS_TEST_DIRNAME/helpers.bash"

# keymap FILE [COMMAND]: writes a new session's keymap there, and prints how often the real compiler ran.
keymap() {
	strace -f -o calls -e trace=execve xwitness run --isolated -- sh -c "${2:-:}; xkbcomp -w 0 :0 -" >"$1"
	grep -c 'execve("/host/xkbcomp"' calls || true
}

# formats FILE [WRAPPER...]: writes what a program is offered, but for the free memory, and prints
# how often the server opened Mesa's driver.
formats() {
	"${@:2}" strace -f --seccomp-bpf -o calls -e trace=openat,execve xwitness run --isolated --gl -s '-screen 0 640x480x24 -screen 1 320x200x16' glxinfo -v |
		grep -v ' MB$' >"$1"
	grep -c "^$(awk '/execve."\/session\/Xvfb/ { print $1 }' calls) .*/usr/.*/swrast_dri.so" calls || true
}

# alone SCRIPT: with a /dev/shm of its own.
alone() {
	# shellcheck disable=SC2016
	run -0 unshare "${AS_OURSELVES[@]}" --mount sh -ec \
		'mount -t tmpfs memos /dev/shm; exec setpriv --inh-caps=-all --ambient-caps=-all bash -ec "$0"' \
		"$(declare -f keymap formats); MEMOS=/dev/shm/xwitness-$(id -u); $1"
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
	alone 'keymap first; truncate -s -1 $MEMOS-keymap; keymap second; keymap third; chmod 666 $MEMOS-keymap; keymap fourth'
	same "${lines[*]}" '1 1 0 1'
	cmp first second
}

@test "a program is offered the OpenGL formats of a plain Xvfb, and only the first start loads Mesa to learn them" {
	alone 'formats first; formats second'
	same "${lines[*]}" '1 0'
	"$FIXTURES/private" xvfb-run -n 0 -s '-screen 0 640x480x24 -screen 1 320x200x16' glxinfo -v | grep -v ' MB$' >plain
	grep -q GLX_ARB_create_context_profile plain
	cmp plain first
	cmp plain second
}

@test "saved formats that are cut short, or older than Mesa's settings, are not used" {
	# shellcheck disable=SC2016
	alone 'formats first; truncate -s -4 $MEMOS-gl-formats; formats second; formats third
		formats fourth unshare '"${AS_OURSELVES[*]}"' --mount sh -ec "mount -t tmpfs settings /usr/share/drirc.d
			exec setpriv --inh-caps=-all --ambient-caps=-all \"\$@\"" sh'
	same "${lines[*]}" '1 1 0 1'
	cmp first second
}

@test "the server draws nothing itself: it refuses an indirect context, and shows what a client renders" {
	ok xwitness start -- glxgears
	run -1 xwitness exec -- env LIBGL_ALWAYS_INDIRECT=1 glxgears
	holds "$output" 'glXCreateContext failed'
	ok xwitness screenshot
	ok xwitness wait --changed-from "$(field .path)"
	ok xwitness screenshot
	[ "$(identify -format %k "$(field .path)")" -gt 20 ]
}

@test "once the guest runs, not even the X server can change what is saved" {
	ok xwitness start --gl -- "$TARGET"
	local memo descriptors
	descriptors=/proc/$(member "$(field .supervisor_pid)" Xvfb)/fd
	for memo in 14:keymap 16:gl-formats; do
		same "$(readlink "$descriptors/${memo%:*}")" "/memfd:${memo#*:} (deleted)"
		run -1 dd if=/dev/zero of="$descriptors/${memo%:*}" count=1 conv=notrunc
		holds "$output" 'Operation not permitted'
	done
}
