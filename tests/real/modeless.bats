#!/usr/bin/env bats
# What merely looks like an obstacle to input, beside what is one.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"

@test "Tk: a dialog that is not modal keeps no keys from its window" {
	sed '/grab_set/d' "$MATRIX/tk.py" >modeless.py
	ok xwitness start --put modeless.py --put "$MATRIX/form.py" -- /usr/bin/python3 modeless.py
	ok xwitness key F2
	ok xwitness wait --window-kind dialog
	ok xwitness type --enter through
	ok xwitness wait --file received --text 'name through'
}

@test "the open menu of another program would take the input, so that is refused" {
	ok start_form gtk3 --ro "$FIXTURES"
	xwitness exec --detach "$TARGET" main,700,400,100,100,target
	ok xwitness wait --title target
	ok xwitness key --title Form F10
	ok xwitness wait --window-kind popup
	fails 1 occluded xwitness key --title target a
	fails 1 occluded xwitness mouse click --title target 5 5
	ok xwitness key --window-kind popup Escape
	ok xwitness wait --window-kind popup --gone
	ok xwitness key --title target b
	same "$(grep -E 'press|down' "$RUNTIME/events")" 'target press b'
}
