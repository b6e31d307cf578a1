#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "Swing: a jar takes text, a click and the answer to a dialog" {
	javac -d classes "$BATS_TEST_DIRNAME/swing/Greeter.java"
	jar --create --file app.jar --main-class Greeter -C classes .
	ok xwitness start --put app.jar -- java -jar app.jar
	ok xwitness mouse click 200 10 --settle
	ok xwitness type 'Zoë (Anna)' --settle
	ok xwitness mouse click 200 120
	ok xwitness wait --window-kind dialog --title '^Confirm$' --text Greet
	ok xwitness key --window-kind dialog Return
	ok xwitness wait --exit
	is .status stopped
	same "$(xwitness get greeting)" 'Hello, Zoë (Anna)'
}
