#!/usr/bin/env bats
# Profiles, as people write and save them.

source "$BATS_TEST_DIRNAME/helpers.bash"

# refuses TEXT MESSAGE
refuses() {
	printf %b "$1" >profile.json
	fails 100 bad-profile xwitness start --profile profile.json -- "$TARGET"
	says "$2"
}

@test "a profile's settings reach the guest, and flags override them" {
	mkdir elsewhere
	echo beside >elsewhere/note
	cat >elsewhere/profile.json <<-END
		{
		  "program": ["sh", "-c", "echo \$A \$B \$(uname -n) \$(id -un) \$(cat note .made) >seen; exec $TARGET"],
		  "environment": {"A": "profile", "B": "profile"},
		  "hostname": "museum", "user_name": "curator", "screens": ["500x400"], "dpi": 120,
		  "read_only": ["$FIXTURES"], "put": ["note"], "files": {".made": "generated"}
		}
	END
	ok xwitness start --profile elsewhere/profile.json --env B=flag --screen 640x480
	same "$(cat "$RUNTIME/seen")" 'profile flag museum curator beside generated'
	holds "$(on_display xdpyinfo)" '640x480 pixels'
	holds "$(on_display xdpyinfo)" '120x120 dots per inch'
}

@test "a profile's window kinds, aliases and pace are used" {
	cat >profile.json <<-'END'
		{
		  "window_kinds": [{"kind": "main", "title": "^listener on "}, {"kind": "cold-load", "title": "cold load"}],
		  "key_aliases": {"end": "KP_End", "clear-input": "F10", "super": "Control_R"},
		  "key_delay_ms": 7, "ready": {"window_kind": "main"}
		}
	END
	ok xwitness start --profile profile.json -- "$TARGET" 'main,0,0,99,99,Cold Load' 'main,200,0,99,99,Listener on X' main,400,0,99,99,stray
	is .window_title 'Listener on X'
	ok xwitness windows
	is '.windows | map(.window_kind)' '["cold-load","main","other"]'
	ok xwitness key --window-kind cold-load END clear-input super
	ok xwitness key a --delay-ms 1
	same "$(received press)" 'Cold Load press KP_End;Cold Load press F10;Cold Load press Control_R;Listener on X press a'
	same "$(logged '[.[0, 2].parameters.delay_ms]')" '[7,1]'
}

@test "a start waits for the window that the profile names" {
	echo '{"ready": {"title": "other"}, "start_timeout": 3}' >profile.json
	fails 1 no-window xwitness start --profile profile.json -- "$TARGET"
	says '"target"'
}

@test "profiles are found by name, the user's own first" {
	ok xwitness start --profile xterm
	is '.program[0]' xterm
	ok xwitness stop
	mkdir -p "$HOME/.config/xwitness/profiles"
	echo "{\"program\": [\"$TARGET\"]}" >"$HOME/.config/xwitness/profiles/XTerm.JSON"
	ok xwitness start --profile xterm
	is .window_title target
	fails 100 bad-profile xwitness start --profile nonesuch
	says xterm
}

@test "a byte-order mark, CRLF, UTF-16 and other letter case change nothing" {
	echo data >data
	printf '{\r\n"Program": ["true"],\r\n"SCREENS": ["640X480"],\r\n"inputs": {"d": {"Path": "data", "SHA256": "%s"}}\r\n}\r\n' \
		"$(sha256 data | tr a-f A-F)" >plain.json
	printf '\xef\xbb\xbf' | cat - plain.json >marked.json
	iconv -t UTF-16 plain.json >wide.json
	local file
	for file in marked.json wide.json; do
		fails 1 program-exited xwitness start --profile $file
		same "$(recorded '[.exit.code, .provenance.x_server.screens[0].width]') $(cat "$RUNTIME/d")" '[0,640] data'
	done
}

@test "a mistake is refused with its line and the likely fix" {
	refuses '{\n"dpi": 96,\n"screen": []\n}' 'line 3: unknown key "screen"; did you mean "screens"?'
	refuses '{\n"dpi": 96,\n}' 'line 2: a comma after the last item'
	refuses '{\n"dpi": 96\n"hostname": "a"}' 'line 3: a comma or a closing bracket is missing'
	refuses '{\n// note\n}' 'line 2: JSON has no comments'
	refuses '{"dpi": 96,\n"DPI": 96}' 'line 2: "dpi" is given twice'
	refuses '{\n"program": "xterm"}' 'line 2: "program" must be a list'
	refuses '{"program": []}' 'a list of 1 to'
	refuses '{"dpi": "96"}' 'without quotes'
	refuses '{"screens": [\n"1x1"]}' 'line 2: each item of "screens" must be WIDTHxHEIGHT'
	refuses '{"inputs": {"a": {\n"sha256": "abc"}}}' 'line 2: "sha256" must be 64 hexadecimal digits'
	refuses '{"inputs": {"a": {}}}' 'needs "sha256"'
	refuses '{"files": {"../x": ""}}' 'must be a file name'
	refuses '{"window_kinds": [{"kind": "a", "title": "("}]}' 'regular expression'
	refuses '{"modifier_map": {"mod9": []}}' 'mod1 to mod5'
	refuses '{"keymap": {"7": ["Left"]}}' 'a keycode from 8 to 255'
	refuses '{"keymap": {"038": ["Left"]}}' 'a keycode from 8 to 255'
	refuses '{"keymap": {"38": ["1"]}}' 'the name of a modifier or an arrow'
	refuses '{"keymap": {"38": ["Left", "Up", "Down"]}}' 'a list of 1 to 2'
	refuses '{"ready": {"clues": [""]}}' 'a text of 1 to'
	refuses '{"hostname": "a\\nb"}' 'a short word'
	refuses '[]' 'a profile must be an object'
	refuses '' 'there is nothing in it'
	[ ! -e "$SESSION" ]
}

@test "a profile past its limits is refused" {
	refuses "$(printf '[%.0s' {1..33})" 'deeper than the limit of 32'
	fails 100 too-large xwitness start --profile /dev/zero -- "$TARGET"
}
