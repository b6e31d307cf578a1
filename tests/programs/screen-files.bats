#!/usr/bin/env bats
# The files in which the X server keeps its screens, and from which the tools read pixels.

source "$BATS_TEST_DIRNAME/helpers.bash"

screen_file() {
	echo "/proc/$(recorded .namespace_pid)/root/tmp/xwitness/screens/Xvfb_screen0"
}

# same_as_socket OPTION...: the session's picture is what the server gives a client that asks.
same_as_socket() {
	ok xwitness screenshot "$@"
	is .pixel_sha256 "$(on_display /tmp/xwitness/programs/xshot capture "$@" - 2>&1 >/dev/null | pick .pixel_sha256)"
}

@test "every depth and screen gives the pixels that the socket gives, without the pointer" {
	local depth
	for depth in 8 16 24; do
		ok xwitness start --screen "803x601x$depth" --screen 333x222x24 -- xterm -e sh -c 'echo some text; read -r _'
		ok xwitness mouse move 20 8 --settle
		same_as_socket
		same_as_socket --root --region 3,5,797,593
		same_as_socket --root --screen-number 1
		ok xwitness stop
	done
}

@test "a picture does not come through the socket" {
	start_target
	ok strace -f -z -qq -o calls -e trace=recvmsg,recvfrom xwitness screenshot --root
	[ "$(awk '{ sum += $NF } END { print sum }' calls)" -lt 100000 ]
}

@test "under a limit on the size of files there are none, and pictures are still right" {
	ok bash -c "ulimit -f 4000; xwitness start -- $TARGET"
	[ ! -e "$(screen_file)" ]
	same_as_socket --root
}

@test "a file that does not hold the screen is refused" {
	start_target
	# The header's thirteenth word is the length of a row.
	printf '\177\377\377\377' | dd of="$(screen_file)" bs=4 seek=12 conv=notrunc status=none
	fails 1 rejected xwitness screenshot
	says 'file of its screen is damaged'
	printf '\0\0\0\4' | dd of="$(screen_file)" bs=4 seek=12 conv=notrunc status=none
	fails 1 rejected xwitness screenshot
	same "$(logged 'map(.outcome)')" '["refused","refused"]'
}

@test "the guest has no way to the files, and the server has no needless device and cannot replace them" {
	start_target
	run -1 xwitness exec grep -i screen /proc/self/mountinfo
	same "$(recorded '.provenance.x_sandbox.mounts | [(keys[] | select(startswith("/dev"))), .["/"][:2], .["/session/Xvfb_screen0"][:2]]')" '["/dev/null","/dev/shm","ro","rw"]'
}

@test "a picture after an input shows what was drawn after its rehearsal" {
	local camera
	ok xwitness start -- xterm -e sh -c 'mkfifo go; read -r _ <go; echo late; read -r _'
	ok xwitness screenshot
	local before=$output
	xwitness key shift --screenshot --settle-for 2 >stepped 3>&- &
	until camera=$(member $! xshot) && grep -qs Xvfb_screen "/proc/$camera/maps"; do kill -0 $!; done
	xwitness exec sh -c 'echo >go'
	wait $!
	ok xwitness screenshot
	[ "$(field .pixel_sha256)" != "$(jq -r .pixel_sha256 <<<"$before")" ]
	is '[.pixel_sha256, .png_sha256]' "$(jq -c '.screenshot | [.pixel_sha256, .png_sha256]' stepped)"
}

@test "a picture after an input that is the same as its rehearsal is stored with true digests" {
	start_target
	ok xwitness key shift --screenshot --settle-for 0.5
	is .screenshot.png_sha256 "$(sha256 "$(field .screenshot.path)")"
	is .screenshot.pixel_sha256 "$(pixel_digest "$(field .screenshot.path)")"
	same "$(logged 'map(.action)')" '["key","key","screenshot"]'
}
