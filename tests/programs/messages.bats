#!/usr/bin/env bats
# Whose name a message begins with, and whose usage it quotes.

source "$BATS_TEST_DIRNAME/helpers.bash"

# speaks NAME COMMAND...: it fails, and its first line on standard error begins with that name.
speaks() {
	run --separate-stderr "${@:2}" </dev/null
	[ "$status" -gt 0 ]
	same "${stderr%%: *}" "$1"
}

@test "a failure in an inner program names the command that was typed" {
	local line
	speaks 'xwitness start' xwitness start -- false
	start_target
	for line in 'start -- true' 'mouse click 5000 5000' 'key --title none --timeout 0 a' 'clipboard get' \
		'screenshot --title none --timeout 0' 'wait --title none --timeout 0' 'wait --file none --timeout 0' \
		'get none' 'exec .' 'with .' 'play none' 'replay none' 'suite' 'record' 'verify ./none' \
		'export bag' 'approve' 'handback' 'act --size 1' 'mcp --size 1'; do
		# shellcheck disable=SC2086
		speaks "xwitness ${line%% *}" xwitness $line
	done
	speaks 'genera-computer-use status' genera-computer-use status --session none
	same "$(xwitness play --version)" "$(xwitness --version)"
}

@test "an inner program that is run by itself keeps its own name, even under with" {
	speaks xinput-send xinput-send key a
	speaks script-play "$LIBEXEC/script-play" none
	start_target
	speaks xinput-send xwitness with xinput-send mouse drag 1
	says 'usage: xinput-send mouse'
}

@test "a usage error quotes the form that was meant, as it was written" {
	start_target
	fails 100 usage xwitness mouse scroll 1 2
	says 'usage: xwitness mouse [OPTION...] scroll X Y'
	printf '%s\n' 'start -- true' 'mouse down' >script
	fails 100 usage xwitness play script
	says 'line 2: too few arguments; usage: mouse [OPTION...] down | up BUTTON'
}

@test "the command's name is in no guest's environment" {
	mkdir -m 777 project
	run -0 env -C project xwitness run env
	holds "$output" DISPLAY=
	[[ $output != *XWITNESS_COMMAND* ]]
	start_script 'env >environment' --env XWITNESS_COMMAND
	xwitness exec env >>"$RUNTIME/environment"
	same "$(grep -c ^DISPLAY= "$RUNTIME/environment") $(grep -c XWITNESS_COMMAND "$RUNTIME/environment")" '2 0'
}

@test "a word in the wrong place is told its place" {
	local verb
	fails 100 usage xwitness click 1 2
	says 'did you mean mouse click?'
	printf '%s\n' 'start -- true' 'click 1 2' >script
	fails 100 bad-script xwitness play script
	says 'did you mean mouse click?'
	fails 100 usage xwitness expect text a
	says 'use wait'
	fails 100 usage xwitness window maximize
	says 'takes one of raise, move, resize, close'
	start_target
	for verb in stop status log; do
		run -100 --separate-stderr xwitness "$verb" default
		says 'write --session default'
	done
	fails 100 usage xwitness screenshot picture.png
	says 'usage: xwitness screenshot'
}

@test "a count that was not reached is said in words" {
	start_script 'echo x'
	fails 1 timeout xwitness wait --log x --count 2 --timeout 0
	says 'contained "x" only 1 time, and not 2'
	fails 1 timeout xwitness wait --log absent --count 2 --timeout 0
	says 'did not contain "absent"'
}
