#!/usr/bin/env bats
# Each piece by itself. make check-PIECE runs those with its tag, with no other piece installed.

source "$BATS_TEST_DIRNAME/helpers.bash"

# bats test_tags=piece:stage
@test "stage: a copy is made against its pin, and rehashed" {
	mkdir into
	echo world >file
	echo "{\"files\": [{\"name\": \"w\", \"path\": \"file\", \"copy\": \"w\", \"pin\": \"$(sha256 file)\"}]}" >manifest
	stage-verify prepare --into into manifest >prepared
	ok stage-verify check --into into prepared
	echo changed | tee -a file >>into/w
	fails 1 digest-mismatch stage-verify check --into into prepared
	fails 1 digest-mismatch stage-verify prepare --into into manifest
}

# bats test_tags=piece:record
@test "record: events are chained, exported and shown, and an edit is found" {
	ok recordctl begin evidence <<<'{}'
	ok recordctl event evidence noted <<<'{"parameters": {"answer": 42}}'
	ok recordctl end evidence <<<'{"status": "stopped"}'
	mkdir bag
	ok "$LIBEXEC/record-export" evidence bag
	ok "$LIBEXEC/record-report" bag page.html
	is '[.verified, .log_lines]' '[true,1]'
	sed -i s/42/43/ evidence/actions/*
	fails 1 verification-failed recordctl verify evidence
}

# bats test_tags=piece:xinput
@test "xinput: text, a click and the clipboard work on a plain display" {
	cat >scenario <<-'END'
		target --say-ready 2>said &
		await text said ready
		xinput-send type 'É!'
		xinput-send mouse click 5 6
		xinput-send type ''
		xselection set copied
		xselection get >pasted
	END
	run -0 private with-xvfb '' sh -e scenario
	same "$(cat text pasted) $(grep down events)" 'É!copied target down 1 5,6'
}

# bats test_tags=piece:xshot
@test "xshot: a picture is waited for and captured on a plain display" {
	swatch red.png red 64x48
	run -0 private with-xvfb '-screen 0 64x48x24' sh -ec 'xwait --root --same-as red.png & xsetroot -solid red; wait $!; xshot capture --root shot.png'
	same "$(pixel_digest shot.png)" "$(pixel_digest red.png)"
}

# bats test_tags=piece:trace
@test "trace: the two tools answer on a plain display" {
	run -0 private with-xvfb '-screen 0 64x48x24' sh -ec "echo whole | $LIBEXEC/trace-screen >screen; grep -a patches screen; echo | $LIBEXEC/trace-input"
	same "${lines[0]} ${lines[2]}" '{"patches":[{"x":0,"y":0,"width":64,"height":48,"screen":0}]} {"counts":{}}'
}

# bats test_tags=piece:netns
@test "netns: a program gets the interface that was asked for" {
	run -0 unprivileged netns-setup --ethernet eth0 192.0.2.1/24 ip -brief address show eth0
	holds "$output" 192.0.2.1/24
}

# bats test_tags=piece:timed
@test "timed: it listens on an interface, and gives up at its deadline" {
	fails 1 timeout unshare --map-root-user --net sh -c \
		'ip link add eth0 type veth && ip link set eth0 up && exec rfc868d --timeout 0.1 eth0 192.0.2.1/24 02:00:00:00:00:25'
}

# bats test_tags=piece:shims
@test "shims: they keep their contracts" {
	local shims=$TEST_STAGE/prefix/lib/xwitness
	run -0 private with-xvfb '' env LD_PRELOAD="$shims/genera-ifconfig.so $shims/genera-x11.so $FIXTURES/below.so" shim-test
	holds "$output" '[  PASSED  ] 16 test(s).'
}

# bats test_tags=piece:launch
@test "launch: the sandbox hides the host" {
	run -0 unprivileged "$LIBEXEC/sandbox" /bin/sh -c "id -u; test -e $TEST_STAGE || echo hidden"
	same "$output" $'1000\nhidden'
}

# bats test_tags=piece:script
@test "script: a line that is no command is refused" {
	printf '%s\n' 'start -- xterm' 'tpye a' >script
	fails 100 bad-script "$LIBEXEC/script-play" --check script
	says 'line 2'
}

# bats test_tags=piece:cli
@test "cli: a start names a piece that is missing" {
	cp -R "$TEST_STAGE/prefix" partial
	rm -f partial/bin/recordctl
	fails 111 missing-dependency partial/bin/xwitness start -- true
	says ' is missing; install that part'
}

# bats test_tags=piece:agent
@test "agent: the server lists its tools" {
	ok "$LIBEXEC/agent-mcp" --session some <<<'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
	is '.result.tools | length' 16
}
