#!/usr/bin/env bats
# The whole job, on real programs.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "xterm: start, type, screenshot, stop, verify" {
	ok xwitness start -- xterm
	is '[.status, .session, .generation, .window_kind]' '["running","default",1,"main"]'
	is '.session_dir + " " + .runtime_dir' "$SESSION $RUNTIME"
	ok xwitness type --enter 'echo $((40+2)) > answer'
	is .delivery confirmed
	await text "$RUNTIME/answer" 42
	ok xwitness screenshot --label result
	is .path "$SESSION/screenshots/0001-result.png"
	is .pixel_sha256 "$(pixel_digest "$(field .path)")"
	ok xwitness stop
	is .status stopped
	ok xwitness verify
	is '[.verified, .ended, .log_lines, .screenshots]' '[true,true,3,1]'
	same "$(cat "$RUNTIME/answer")" 42
}

@test "mousepad: an edit is saved" {
	echo 'first line' >notes.txt
	ok xwitness start --put notes.txt -- mousepad notes.txt
	ok xwitness wait --title 'notes.txt'
	ok xwitness key ctrl+End
	ok xwitness type 'Édited <here> (twice) 你好'
	ok xwitness key ctrl+s
	await text "$RUNTIME/notes.txt" 你好
	same "$(cat "$RUNTIME/notes.txt")" $'first line\nÉdited <here> (twice) 你好'
	same "$(cat notes.txt)" 'first line'
	ok xwitness stop
	ok xwitness verify
}

@test "mousepad: an open menu is in the picture, and takes a click" {
	ok xwitness start -- mousepad
	ok xwitness wait --stable-for 0.3 --region 0,0,300,20
	ok xwitness mouse click 20 12
	ok xwitness wait --window-kind popup
	local menu region
	menu=$(field .window_id)
	region=$(field '.window_geometry | "\(.x),\(.y),\(.width),100"')
	ok xwitness wait --window-kind popup --stable-for 0.5
	ok xwitness screenshot --window-kind popup --region "0,0,$(cut -d , -f 3- <<<"$region")"
	local alone
	alone=$(field .pixel_sha256)
	ok xwitness screenshot --region "$region"
	is '[.pixel_sha256, .covered_by[0].window_id]' "[\"$alone\",$menu]"
	ok xwitness mouse click 60 40
	ok xwitness wait --title 'Untitled 2'
}

@test "mousepad: while its modal dialog is open, input for the main window is refused" {
	ok xwitness start -- mousepad
	ok xwitness key ctrl+shift+s
	ok xwitness wait --window-kind dialog
	fails 1 modal-dialog xwitness type lost
	is .blocked_by.window_title 'Save As'
	ok xwitness key --window-kind dialog Escape
	ok xwitness wait --gone --window-kind dialog
	ok xwitness type kept
}

@test "the demo drives xterm and says where the picture is" {
	run -0 "$TEST_STAGE/examples/demo"
	holds "$output" "$XWITNESS_ROOT/demo/screenshots/0001-answer.png"
	pngcheck -q "$XWITNESS_ROOT/demo/screenshots/0001-answer.png"
	same "$(cat "$XWITNESS_ROOT/demo/runtime/answer")" 42
}

@test "the commands in the pages for agents work" {
	run -0 bash -ec "$(sed -n '/^```sh/,/^```$/{/^```/!p}' "$TEST_STAGE/for-agents.md")"
	# Only the first block, since the other needs a web site and a person.
	run -0 bash -ec "$(sed -n '/^```sh/,/^```$/{/^```$/q;/^```/!p}' "$TEST_STAGE/agents.md")"
	same "$(jq -sc '.[1:] | map(.is_error // .error)' <<<"$output")" '[null,null]'
	ok xwitness wait --title '^\*Untitled'
}
