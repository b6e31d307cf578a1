#!/usr/bin/env bats
# A text file in another encoding is refused, and the message names the encoding.

source "$BATS_TEST_DIRNAME/helpers.bash"

# named_in_each TEXT STATUS CODE COMMAND...: the command reads the text from ./saved.
named_in_each() {
	local pair
	for pair in LATIN1:Latin-1 'UTF-16LE:UTF-16 without' 'UTF-16BE:UTF-16 without' UTF-32:UTF-32 UTF-32BE:UTF-32; do
		iconv -t "${pair%:*}" <<<"$1" >saved
		fails "${@:2}"
		says "seems to be in ${pair#*:}"
	done
}

@test "a script and a profile" {
	named_in_each $'start -- xterm\ntype café' 100 bad-script xwitness play --check saved
	named_in_each '{"program": ["echo", "café"]}' 100 bad-profile xwitness start --profile ./saved
	printf 'start -- xterm\ntype caf\xe9\n' >saved
	fails 100 bad-script xwitness play --check saved
	says 'line 2'
}

@test "a text to type or to copy, and a secret, of which no place is told" {
	start_target
	named_in_each 'un café' 100 bad-text xwitness type --file saved
	named_in_each 'un café' 100 bad-text xwitness clipboard set --file saved
	named_in_each 'un café' 100 bad-text xwitness type --secret --file saved
	printf 'caf\xe9' >saved
	fails 100 bad-text xwitness type --secret --file saved
	[[ $stderr != *byte* ]]
}

@test "an expected file may be in any encoding, which is named if the guest's file differs" {
	start_script 'echo "un café" >utf-8; iconv -t LATIN1 utf-8 >latin-1; echo "un thé" >other'
	echo 'expect file utf-8 --same-as saved --timeout 0' >script
	named_in_each 'un café' 1 timeout xwitness play --attach script
	cp "$RUNTIME/latin-1" saved
	echo 'expect file latin-1 --same-as saved' >script
	ok xwitness play --attach script
	cp "$RUNTIME/other" saved
	echo 'expect file utf-8 --same-as saved --timeout 0' >script
	fails 1 timeout xwitness play --attach script
	[[ $stderr != *seems* ]]
}

@test "bytes that are no text are not given an encoding" {
	swatch picture.png red 8x8
	fails 100 bad-script xwitness play --check picture.png
	says 'not UTF-8 text'
}

@test "an outline" {
	printf '%s\n' 'start --a11y -- xterm' 'expect tree saved' >script
	named_in_each 'frame "Café"' 100 bad-file xwitness play --check script
}

@test "a guest's file that lacks what was expected" {
	start_script 'echo "un café" | iconv -t UTF-16 >utf-16; echo "un café" | iconv -t LATIN1 >latin-1'
	fails 1 timeout xwitness wait --file utf-16 --text café --timeout 0
	says 'utf-16 did not contain "café", and seems to be in UTF-16'
	echo "expect file latin-1 'un café' --timeout 0" >script
	fails 1 timeout xwitness play --attach script
	says 'seems to be in Latin-1'
}
