#!/usr/bin/env bats
# What run shares of its caller's, and what it does not.

source "$BATS_TEST_DIRNAME/run.bash"

# script PATH LINE
script() {
	install -D -m 755 /dev/stdin "$1" <<<$'#!/bin/sh\n'"$2"
}

@test "the program works in the caller's folder, with the caller's umask" {
	echo 'test "$(cat data)" = right' >check
	echo wrong >data
	run -1 xwitness run sh check
	echo right >data
	(umask 027 && xwitness run sh -ec '. ./check; pwd >where')
	same "$(cat where) $(stat -c '%u %a' where)" "$PWD $(id -u) 640"
	run -1 xwitness run --ro . touch more
	run -1 xwitness run --isolated cat data
	run -1 xwitness run --put check cat data
}

@test "it has the caller's variables, less the host's display, bus and agents, and none is recorded" {
	MINE=canary-1 SSH_AUTH_SOCK=/agent WAYLAND_DISPLAY=w DISPLAY=:7 DBUS_SESSION_BUS_ADDRESS=unix:path=/bus TMPDIR=/nowhere \
		xwitness run --session default env >seen
	same "$(grep -E '^(MINE|SSH_AUTH_SOCK|WAYLAND_DISPLAY|DISPLAY|DBUS_SESSION_BUS_ADDRESS|TMPDIR|HOME)=' seen | sort | paste -sd ' ')" \
		"DISPLAY=:0 HOME=$HOME MINE=canary-1"
	run -1 grep -ra canary-1 "$XWITNESS_ROOT"
	MINE=canary-1 run -1 xwitness run --isolated printenv MINE
}

@test "the rest of home and the network stay closed" {
	mkdir "$HOME/.ssh"
	echo key >"$HOME/.ssh/id"
	script "$HOME/bin/tool" 'find "$HOME" -type f; touch "$HOME/new"; grep -c : /proc/net/dev'
	PATH=$HOME/bin:$PATH run -0 xwitness run tool
	same "$output" "$HOME/bin/tool"$'\n1'
	[ ! -e "$HOME/new" ]
}

@test "a folder that cannot safely be shared is refused, with the way out" {
	local folder
	mkdir -p "$XWITNESS_ROOT/inside"
	for folder in / /tmp "$HOME" "$BATS_TEST_TMPDIR" "$XWITNESS_ROOT/inside" /usr/share "$TEST_STAGE/prefix"; do
		run -125 --separate-stderr env -C "$folder" xwitness run true
		says --isolated
		env -C "$folder" xwitness run --isolated true
	done
}

@test "it finds what the caller's shell would, with what that needs" {
	script "$HOME/.pyenv/shims/managed" 'exec "$HOME/.pyenv/versions/1/bin/managed"'
	script "$HOME/.pyenv/versions/1/bin/managed" 'echo managed'
	script "$HOME/.nvm/v1/lib/node_modules/tool/bin/main" 'cat "$(dirname "$(realpath "$0")")/../data"'
	echo linked >"$HOME/.nvm/v1/lib/node_modules/tool/data"
	mkdir "$HOME/.nvm/v1/bin"
	ln -s ../lib/node_modules/tool/bin/main "$HOME/.nvm/v1/bin/linked"
	script "$HOME/venv/bin/cat" 'echo shadowing'
	PATH=$HOME/.pyenv/shims:$HOME/.nvm/v1/bin:$PATH run -0 xwitness run sh -c 'managed; linked'
	same "$output" $'managed\nlinked'
	same "$(PATH=$HOME/venv/bin:$PATH xwitness run cat /dev/null)" shadowing
}

@test "a tool's settings come along, unless they hold a password" {
	mkdir "$HOME/.m2"
	echo '<offline>true</offline>' >"$HOME/.m2/settings.xml"
	xwitness run grep -q offline "$HOME/.m2/settings.xml"
	echo '<password>hunter2</password>' >"$HOME/.m2/settings.xml"
	run -1 xwitness run test -e "$HOME/.m2/settings.xml"
}

@test "from a folder of a checkout, the rest of it can be read and not written" {
	mkdir .git tests
	echo above >settings
	cd tests
	same "$(xwitness run cat ../settings)" above
	run -1 --separate-stderr xwitness run touch ../built
	says "--rw ${PWD%/*} allows that"
}

@test "a file that the command names in the sandbox's own /tmp is not lost" {
	run -0 --separate-stderr xwitness run sh -c "echo result >/tmp/out-$$"
	says "so it is now $XWITNESS_ROOT/$(sessions)/runtime/out-$$"
	same "$(cat "$XWITNESS_ROOT/$(sessions)/runtime/out-$$")" result
	run -0 --separate-stderr xwitness run --session up sh -c 'echo above >../note'
	same "$(cat "$XWITNESS_ROOT/up/runtime/note")" above
}

@test "a step of GitHub's can write its output" {
	touch ../step-output
	GITHUB_OUTPUT=$PWD/../step-output xwitness run sh -c 'echo a=b >>"$GITHUB_OUTPUT"'
	same "$(cat ../step-output)" a=b
}

# bats test_tags=root
@test "root writes in another user's folder as that user" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	chown 34567:34568 .
	xwitness run touch made
	same "$(stat -c %u:%g made)" 34567:34568
}
