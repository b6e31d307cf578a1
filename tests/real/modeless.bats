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

# start_tk SED-SCRIPT [OPTION...]: the form in Tk, with that change.
start_tk() {
	sed "$1" "$MATRIX/tk.py" >changed.py
	ok xwitness start "${@:2}" --put changed.py --put "$MATRIX/form.py" -- /usr/bin/python3 changed.py
}

@test "Tk: a window that has grabbed the input is modal, though it is no dialog" {
	local option
	for option in '' --wm; do
		start_tk '/transient/d' $option
		ok xwitness key F2
		ok xwitness wait --title Question
		fails 1 modal-dialog xwitness type --title Form --enter lost
		is .blocked_by.window_title Question
		fails 1 modal-dialog xwitness mouse click --title Form 20 280
		ok xwitness type --title Question --enter kept
		ok xwitness wait --title Question --gone
		ok xwitness type --enter after
		ok xwitness wait --file received --text after
		same "$(<"$RUNTIME/received")" $'answer kept\nname after'
		ok xwitness stop --discard
	done
}

@test "Tk: beside a modeless dialog, a window that shows no focus takes input, and keeps the focus" {
	start_tk '/grab_set/d; s/^name.focus_set()/window.bind("<FocusOut>", lambda _: record("left"))/'
	ok xwitness key F2
	ok xwitness wait --title Question
	ok xwitness key ctrl+shift+k
	ok xwitness key ctrl+shift+k
	ok xwitness wait --file received --text chord --count 2
	same "$(tail -n 2 "$RUNTIME/received")" $'chord\nchord'
}

@test "a modal dialog that is about to close is waited for, whether or not it says that it is modal" {
	local toolkit
	sed 's/^        dialog.destroy()/        dialog.after(150, dialog.destroy)/' "$MATRIX/tk.py" >tk.py
	sed 's/^    dialog.destroy()/    gi.repository.GLib.timeout_add(150, dialog.destroy)/' "$MATRIX/gtk3.py" >gtk3.py
	for toolkit in tk gtk3; do
		ok xwitness start --put $toolkit.py --put "$MATRIX/form.py" -- /usr/bin/python3 $toolkit.py
		ok xwitness key F2
		ok xwitness key --window-kind dialog Return
		ok xwitness type --enter after
		ok xwitness wait --file received --text 'name after'
		ok xwitness stop --discard
	done
}

@test "text after the Return that closes one dialog goes to the next" {
	start_tk 's/^        dialog.destroy()/        dialog.after(200, lambda: dialog.destroy() or open_dialog())/'
	ok xwitness key F2
	ok xwitness type --window-kind dialog --enter one
	ok xwitness type --window-kind dialog two
	ok xwitness key --window-kind dialog Return
	ok xwitness wait --file received --text answer --count 2
	same "$(<"$RUNTIME/received")" $'answer one\nanswer two'
}
