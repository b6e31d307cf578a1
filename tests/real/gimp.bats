#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

# dialog_fits TITLE: it comes up, and wholly on the screen.
dialog_fits() {
	ok xwitness wait --title "$1"
	is '.window_geometry | [.x >= 0, .y >= 0, .x + .width <= 1280, .y + .height <= 1024]' '[true,true,true,true]'
}

@test "GIMP: a picture is filled and exported, through dialogs that open at the parked pointer" {
	swatch red.png red 64x48
	swatch black.png black 64x48
	swatch patch.png red 56x40
	ok xwitness start --put red.png -- gimp red.png
	ok xwitness wait --title '^\[red\]' --image patch.png --timeout 60
	ok xwitness key ctrl+comma
	ok xwitness wait --title '^\*\[red\]'
	ok xwitness key ctrl+shift+e
	dialog_fits '^Export Image$'
	ok xwitness key --title '^Export Image$' ctrl+a
	ok xwitness type --title '^Export Image$' --enter filled.png
	dialog_fits '^Export Image as PNG$'
	ok xwitness key --title '^Export Image as PNG$' Return
	ok xwitness wait --title '\[filled\] \(exported\)'
	same "$(pixel_digest "$RUNTIME/filled.png")" "$(pixel_digest black.png)"
}
