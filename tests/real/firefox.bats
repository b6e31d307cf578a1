#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "Firefox: text that is typed into a page is downloaded" {
	needs_browser firefox-esr
	swatch text.png '#ffd0d0' 200x40
	swatch save.png '#a0ffff' 200x40
	ok xwitness start --put "$BATS_TEST_DIRNAME/firefox/form.html" -- firefox-esr form.html
	ok xwitness wait --title '^loaded' --timeout 60
	ok xwitness mouse click --image text.png
	ok xwitness wait --title '^focused'
	ok xwitness type 'Déjà vu: 1000 <a> 你好.'
	ok xwitness mouse click --image save.png
	ok xwitness wait --file home/Downloads/note.txt --text .
	same "$(xwitness get home/Downloads/note.txt)" 'Déjà vu: 1000 <a> 你好.'
}
