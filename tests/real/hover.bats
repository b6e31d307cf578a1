#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"

@test "a button is clicked by its picture again, though the pointer has lit it up" {
	ok start_form tk
	swatch pad.png '#ff00ff' 460x100
	ok xwitness wait --image pad.png
	local top=$(($(field .match.y) - 190))
	ok xwitness wait --stable-for 0.3
	ok xwitness screenshot --region "35,$((top + 105)),60,20"
	cp "$(field .path)" save.png
	ok xwitness mouse click --image save.png --settle
	fails 1 timeout xwitness wait --image save.png --timeout 0
	ok xwitness mouse click --image save.png --settle
	same "$(grep -c ^save "$RUNTIME/received")" 2
	same "$(logged 'map(select(.phase == "intent").action) | join(" ")')" 'mouse-click mouse-move mouse-click'
}
