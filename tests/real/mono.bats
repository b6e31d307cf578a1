#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "Mono: WinForms gets text from outside the layout, in any layout, or it is refused" {
	local text layout
	text="Zoë (Anna), Привет 1000 ß€ $(characters 19968 150) az."
	mcs -r:System.Windows.Forms -r:System.Drawing -out:field.exe "$BATS_TEST_DIRNAME/mono/Field.cs"
	for layout in us de; do
		ok xwitness start --put field.exe -- mono field.exe
		xwitness with setxkbmap $layout
		ok xwitness type --enter "$text"
		fails 1 untypeable xwitness type "$(characters 21000 100)"
		ok xwitness key É z Return
		await text "$RUNTIME/got" Éz
		same "$(<"$RUNTIME/got")" "$text"$'\nÉz'
		ok xwitness stop --discard
	done
}
