#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

# dismiss TITLE: waits for that dialog, and takes its default.
dismiss() {
	ok xwitness wait --title "$1"
	ok xwitness key --title "$1" Return
	ok xwitness wait --gone --title "$1"
}

# Calc saves in the encoding that it guessed, so the file has enough UTF-8 to guess by.
open_sheet() {
	printf '%s\n' item,count яблоки,3 pears,4 >t.csv
	ok xwitness start --put t.csv -- localc t.csv
	dismiss '^Text Import'
	ok xwitness wait --title '^t.csv'
	# Later versions give no tip on their first run.
	[[ $(localc --version) != 'LibreOffice 7.'* ]] || dismiss '^Tip of the Day'
	ok xwitness wait --stable-for 0.5
}

# saved_with TEXT: saves as CSV, and returns when the file holds that.
saved_with() {
	ok xwitness key ctrl+s
	dismiss '^Confirm File Format'
	ok xwitness wait --file t.csv --text "$1"
}

@test "Calc: a cell is edited, a formula is added, and the CSV file is saved" {
	open_sheet
	ok xwitness key Down Right
	ok xwitness type --enter 38
	ok xwitness key Home Down
	ok xwitness type --enter $'Σ of both\t=B2+B3'
	saved_with both
	same "$(xwitness get t.csv)" $'item,count\nяблоки,38\npears,4\nΣ of both,42'
}

@test "Calc: a key that is pressed twice running counts twice" {
	open_sheet
	ok xwitness key Down Down Down
	ok xwitness type --enter $'cherries\t1000'
	saved_with cher
	same "$(xwitness get t.csv)" $'item,count\nяблоки,3\npears,4\ncherries,1000'
}
