#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

compile() {
	mcs -r:System.Windows.Forms -r:System.Drawing -out:field.exe "$BATS_TEST_DIRNAME/mono/Field.cs"
}

@test "Mono: WinForms gets text from outside the layout, in any layout, or it is refused" {
	local text layout
	text="Zoë (Anna), Привет 1000 ß€ $(characters 19968 150) az."
	compile
	for layout in us de; do
		ok xwitness start --put field.exe -- mono field.exe
		xwitness with setxkbmap $layout
		ok xwitness type --enter "$text"
		fails 1 untypeable xwitness type "$(characters 21000 100)"
		ok xwitness key É z Return
		await text "$RUNTIME/got" Éz
		same "$(<"$RUNTIME/got")" "Field $text"$'\nField Éz'
		ok xwitness stop --discard
	done
}

@test "Mono: keys reach the window that was named, or are refused behind a modal one" {
	local option
	compile
	for option in '' --wm; do
		ok xwitness start $option --put field.exe -- mono field.exe
		ok xwitness key F3
		ok xwitness type --title Second --enter two
		ok xwitness type --title Field --enter one
		ok xwitness key --title Field F2
		ok xwitness type --title Question --enter three
		fails 1 modal-dialog xwitness type --title Field --enter lost
		ok xwitness type --title Question --enter four
		ok xwitness wait --file got --text four
		same "$(paste -sd , "$RUNTIME/got")" 'Second two,Field one,Question three,Question four'
		ok xwitness stop --discard
	done
}

@test "Mono: a file chooser is modal, though it does not even say that it is a dialog" {
	compile
	ok xwitness start --put field.exe -- mono field.exe
	ok xwitness key F4
	ok xwitness wait --title Chooser
	is .window_kind main
	fails 1 modal-dialog xwitness type --title Field lost
	ok xwitness key --title Chooser Escape
	ok xwitness type --title Field --enter kept
	await text "$RUNTIME/got" 'Field kept'
}
