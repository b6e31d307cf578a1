#!/usr/bin/env bats
# An approval holds for what the screen showed, and for nothing else.

source "$BATS_TEST_DIRNAME/helpers.bash"

# propose COMMAND...: starts it, and returns when it is waiting for a decision.
propose() {
	xwitness "$@" >proposed 2>/dev/null 3>&- &
	PROPOSER=$!
	await text "$SESSION/controls.json" '"attempt_id"'
}

# approval_ends STATUS ERROR
approval_ends() {
	local ended=0
	ok xwitness approve
	wait "$PROPOSER" || ended=$?
	same "$ended $(jq -r .error proposed)" "$1 $2"
}

# The target paints a mark at 20,30, as a program might relabel a button.
change_the_screen() {
	on_display xdotool windowfocus --sync "$(recorded .window.window_id)" key F1
	swatch mark.png red 40x10
	ok xwitness wait --image mark.png
}

start_confirming() {
	ok xwitness start --confirm "$@" -- "$TARGET" main,100,100,600,400,t
}

@test "a click is refused if the screen around its point has changed, and the operator has the old picture" {
	start_confirming
	xwitness screenshot --root --stdout >before.png 2>/dev/null
	propose mouse click 30 35
	ok xwitness status
	same "$(pixel_digest "$(field .pending.picture)")" "$(pixel_digest before.png)"
	is '.pending.approval.regions | map([.x, .y, .width, .height])' '[[0,89,292,96]]'
	change_the_screen
	approval_ends 1 stale-frame
	same "$(jq -c '.changed | [.x, .y, .width, .height]' proposed)" '[122,132,40,10]'
	run -1 grep down "$RUNTIME/events"
	same "$(logged 'map(select(.phase == "intent"))[0].approval.pixel_sha256')" "$(pixel_digest before.png)"
	ok xwitness verify
}

@test "a change elsewhere does not undo an approval, nor does a blinking cursor" {
	start_confirming
	propose mouse click 500 300
	change_the_screen
	approval_ends 0 null
	on_display xdotool key F10
	for _ in 1 2 3; do
		propose mouse click 204 107
		approval_ends 0 null
	done
	await text "$RUNTIME/events" 'up 1 204,107'
	same "$(grep -c down "$RUNTIME/events")" 4
}

@test "a drag is bound to both of its ends, and keys to their whole window" {
	local input
	for input in 'mouse drag 500 300 30 35' 'key Return' 'type --root x'; do
		start_confirming --fresh
		on_display xdotool windowfocus --sync "$(recorded .window.window_id)"
		# shellcheck disable=SC2086
		propose $input
		change_the_screen
		approval_ends 1 stale-frame
		same "$(grep -E 'down|press' "$RUNTIME/events")" 't press F1'
		ok xwitness stop
	done
}
