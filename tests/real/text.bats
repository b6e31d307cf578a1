#!/usr/bin/env bats
# Finding words, through the controls and in the pixels.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"

# start_words TOOLKIT [OPTION...]
start_words() {
	ok xwitness start --put "$BATS_TEST_DIRNAME/text/$1-words.py" "${@:2}" -- /usr/bin/python3 "$1-words.py"
	ok xwitness wait --stable-for 0.3
}

@test "the controls' word stands against the pixels, unless the match is loose" {
	start_words gtk --a11y
	ok xwitness wait --text 'Total: 1050'
	is .found_by a11y
	fails 1 timeout xwitness wait --text 'Total: 10' --timeout 0
	fails 1 timeout xwitness wait --text connected --timeout 0
	fails 1 timeout xwitness wait --text Painted --timeout 0
	says 'by its controls'
	fails 1 timeout xwitness wait --root --text Painted --timeout 0
	ok xwitness wait --text Painted --loose --timeout 0
	is .found_by ocr
}

@test "a click on words lands on them, and two places are refused" {
	local option
	for option in --a11y ''; do
		start_words gtk $option
		fails 1 ambiguous-text xwitness mouse click --text Cancel
		is '.candidates | length' 2
		ok xwitness mouse click --text manual
		ok xwitness wait --log 'followed the link'
		fails 1 timeout xwitness wait --gone --text Disconnected --timeout 0
		ok xwitness mouse click --text Remove
		ok xwitness wait --gone --text Disconnected
		ok xwitness stop
	done
}

@test "light words on a button and on a selected row are read, and so is another language" {
	start_words gtk
	ok xwitness wait --text Remove --timeout 0
	ok xwitness wait --text Oranges --timeout 0
	# The sides of buttons are no brackets.
	ok xwitness wait --text '7 AC sqrt' --timeout 0
	fails 1 timeout xwitness wait --text 'Größe ändern' --timeout 0
	ok xwitness wait --text 'Größe ändern' --language deu --timeout 0
}

@test "Tk's plain labels and buttons are read, though it has no tree" {
	start_words tk --a11y
	local text
	for text in 'Ready to begin' Start 'Count: 12' Stop Large; do
		ok xwitness wait --text "$text" --timeout 0
	done
}

@test "the options of a closed combo box, and the value of a scroll bar, are not shown" {
	ok start_form qt5 --a11y
	ok xwitness wait --text Red
	fails 1 timeout xwitness wait --text Green --timeout 0
	ok xwitness mouse click --text Red
	ok xwitness wait --root --text Green
	ok xwitness stop
	ok start_form gtk3 --a11y
	ok xwitness wait --text Red
	fails 1 timeout xwitness wait --text 0 --timeout 0
}
