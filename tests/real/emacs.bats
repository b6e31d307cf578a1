#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "Emacs: its file is opened, edited, sorted by a command and saved" {
	printf '%s\n' pears apples >notes.txt
	ok xwitness start --put notes.txt -- emacs notes.txt
	ok xwitness wait --title '^notes\.txt'
	ok xwitness type --enter 'crème 1000 你好'
	ok xwitness key ctrl+x h alt+x
	ok xwitness type --enter sort-lines
	ok xwitness key ctrl+x ctrl+s ctrl+x ctrl+c
	ok xwitness wait --exit
	is .status stopped
	same "$(xwitness get notes.txt)" $'apples\ncrème 1000 你好\npears'
}
