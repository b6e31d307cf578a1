#!/usr/bin/env bats
# From a clone: the pieces one by one, the installation, and its removal.

source "$BATS_TEST_DIRNAME/shipping.bash"

CLONE=$BATS_FILE_TMPDIR/clone

setup_file() {
	git clone -q "file://$CHECKOUT" "$CLONE"
	make -s -j2 -C "$CLONE" CPPFLAGS=-MD
}

# libraries PIECE: those whose headers its objects include, or that it links.
libraries() {
	make -n -B "$1" >commands
	{ grep -o 'build/obj/[^ ]*\.o' commands | sed 's/o$/d/' | sort -u | xargs -r cat && cat commands; } |
		grep -oE 'include/(X11|xcb|cjson|gcrypt|isa-l|png|at-spi|dbus|unistr|seccomp|xkbcommon|sys/capability|sha2)|-l(X11|xcb|cjson|gcrypt|isal|png|atspi|dbus|unistring|seccomp|xkbcommon|cap|md)\b' |
		sed -E 's/include\/(sys\/)?|-l|-|ability|ing$//g' | LC_ALL=C sort -u | xargs
}

@test "each piece needs only its own libraries" {
	cd "$CLONE"
	same "$(for piece in stage record timed script netns agent shims launch cli xinput xshot trace; do echo "$piece: $(libraries $piece)"; done)" \
		"$(printf '%s\n' {stage,record,timed,script}': cjson gcrypt' 'netns: cap cjson' 'agent: cjson' 'shims: X11' \
			'launch: cjson gcrypt seccomp xcb' 'cli: cjson md xkbcommon' \
			'xinput: X11 atspi cjson dbus gcrypt md xcb xkbcommon' 'xshot: X11 cjson gcrypt isal png unistr xcb' \
			'trace: X11 cjson gcrypt isal png xcb xkbcommon')"
}

@test "a build in another folder is the same to the byte, and so is the archive" {
	cd "$CLONE"
	make -s dist
	tar -x -C "$BATS_TEST_TMPDIR" -f build/xwitness-*.tar.gz
	cp build/xwitness-*.tar.gz "$BATS_TEST_TMPDIR/first.tar.gz"
	make -s dist
	cmp build/xwitness-*.tar.gz "$BATS_TEST_TMPDIR/first.tar.gz"
	make -s install DESTDIR="$BATS_TEST_TMPDIR/one" PREFIX=/usr CPPFLAGS=-MD
	cd "$BATS_TEST_TMPDIR"
	make -s -j2 -C xwitness-*/ install DESTDIR="$PWD/two" PREFIX=/usr
	diff -r one two
}

@test "the pieces add up to the whole, and uninstall takes just that away" {
	local piece
	make -s -C "$CLONE" install DESTDIR="$PWD/whole" CPPFLAGS=-MD
	for piece in stage record xinput xshot trace netns timed shims launch cli script agent; do
		make -s -C "$CLONE" install-$piece DESTDIR="$PWD/parts" CPPFLAGS=-MD
	done
	diff -r whole parts
	same "$(find whole -type f -perm /6022)" ''
	touch parts/usr/local/bin/other
	make -s -C "$CLONE" uninstall DESTDIR="$PWD/parts"
	same "$(find parts -type f -o -name '*xwitness*')" parts/usr/local/bin/other
}

@test "installed from the clone, with that gone, an ordinary user runs the main job" {
	write_main_job
	make -s -C "$CLONE" install PREFIX="$PWD/installed" CPPFLAGS=-MD
	rm -rf "$CLONE"
	run -0 without_checkout ./main-job "$PWD/installed/bin"
	main_job_ran "$PWD/installed"
}
