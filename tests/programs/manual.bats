#!/usr/bin/env bats
# The examples in doc/examples, the commands in the README, and completion.

source "$BATS_TEST_DIRNAME/helpers.bash"

EXAMPLES=$TEST_STAGE/examples

@test "the service directory is ready with its window, logs, and stops through the dialogue" {
	mkdir scan
	cp -R "$EXAMPLES/service" scan/
	mkfifo told
	s6-svscan -d 4 scan 4>told 3>&- &
	SERVERS+=($!)
	read -r <told
	await text scan/service/supervise/status ''
	s6-svwait -U -t 30000 scan/service
	SESSION=$XWITNESS_ROOT/service
	ok xwitness type --session service --enter 'echo 42 >answer'
	await text "$SESSION/runtime/answer" 42
	await text scan/service/log/main/current '"status":"running"'
	s6-svc -d -wD -T 30000 scan/service
	same "$(recorded '[.status, .shutdown_confirmation_accepted, .orderly_shutdown]')" '["stopped",true,true]'
	ok xwitness verify --session service
}

@test "the execline chain and the pipeline work without xwitness" {
	mkdir bin
	ln -s "$TEST_STAGE"/prefix/bin/{xwait,xinput-send,xshot,xwindows,recordctl} bin/
	PATH=$PWD/bin:$FIXTURES:/usr/sbin:/usr/bin:/bin run -0 private with-xvfb '' sh -ec \
		"target & $EXAMPLES/execline-chain '-a b' shot.png >/dev/null; $EXAMPLES/pipeline evidence"
	same "$(cat text)" '-a b'
	same "$output" "$(pixel_digest shot.png)"$'\ttarget'
	same "$(pixel_digest evidence/screenshots/0001-*.png)" "$(pixel_digest shot.png)"
}

@test "the CI job keeps the report of a failed run, and nothing of a good one" {
	printf '%s\n' "start -- $TARGET" 'type a' 'expect file text a' >script
	run -0 "$EXAMPLES/ci-job" script kept
	[ ! -e kept ]
	echo 'expect file text b --timeout 0' >>script
	run -1 "$EXAMPLES/ci-job" script kept
	grep -q 'had other content' kept/report.html
	ok xwitness verify kept/bag
	same "$(xwitness list | pick .sessions)" '[]'
}

@test "the README's session and script work" {
	run -0 bash -ec "$(sed -n '/^xwitness start -- xterm/,/^```/{/^```/!p}' "$TEST_STAGE/README.md")"
	same "$(cat "$RUNTIME/answer")" 42
	sed -n '/^start --a11y/,/^```/{/^```/!p}' "$TEST_STAGE/README.md" >edit.xw
	echo 'Old line' >notes.txt
	run -0 bash -ec "$(sed -n '/^xwitness play/,/^```/{/^```/!p}' "$TEST_STAGE/README.md")"
	[ -s edit-report.html ]
	run -0 bash -ec "$(sed -n '/^xwitness export/,/^```/{/^```/!p}' "$TEST_STAGE/README.md")"
	[ -s bag/bagit.txt ]
	run -0 bash -ec "$(grep '^xwitness mcp' "$TEST_STAGE/README.md")" <<<'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'
	is .id 1
}

@test "the README's table of toolkits is the one that the matrix checks" {
	local table
	table=$(sed -n '/^| Toolkit |/,/^$/p' "$TEST_STAGE/from-xdotool.md")
	holds "$table" '| GTK 3 |'
	same "$(sed -n '/^| Toolkit |/,/^$/p' "$TEST_STAGE/README.md")" "$table"
}

# completes WORD...: what is offered for the last of them.
completes() {
	COMP_WORDS=(xwitness "$@") COMP_CWORD=$#
	_xwitness xwitness "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes verbs, flags, sessions and profiles" {
	# shellcheck source=/dev/null
	source "$TEST_STAGE/prefix/share/bash-completion/completions/xwitness"
	ok xwitness start --session 'my $(touch x)' -- "$TARGET"
	mkdir -p "$HOME/.config/xwitness/profiles"
	touch "$HOME/.config/xwitness/profiles/xmine.json"
	same "$(completes rep)" 'report replay'
	same "$(completes --session a sc)" screenshot
	same "$(completes key --hold)" --hold-ms
	same "$(completes play --u)" --update
	same "$(completes mouse d)" 'down drag'
	same "$(completes stop --session m)" 'my\ \$\(touch\ x\)'
	same "$(completes start --profile x)" 'xmine xterm'
	same "$(completes start -- xterm -)" ''
	[ ! -e x ]
}
