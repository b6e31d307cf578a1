#!/usr/bin/env bats
# One script on the matrix's form in every toolkit that has a tree, and one in Calc.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"

# The form's own account must agree with the script's, and its password field must be black.
fills_the_form() {
	local words picture
	mapfile -t words < <(form_words "$1")
	echo "start --a11y ${words[*]@Q}" | cat - "$BATS_TEST_DIRNAME/controls/form.xw" >form.xw
	ok xwitness play --session default form.xw
	same "$(grep -v '^item' "$RUNTIME/received" | paste -sd ';')" 'agree true;colour Blue;save Zoë 日本|hunter2|true|Blue|Item 47;answer yes'
	picture=$(logged 'map(select(.action == "screenshot"))[0].result')
	same "$(jq -c '[.unexamined, (.redactions | map(.width > 200 and .width <= 240))]' <<<"$picture")" '[[],[true]]'
	same "$(logged 'map(.result.node | select(.role == "password text") | .extents | [.width, .height])[0]')" \
		"$(jq -c '.redactions[0] | [.width, .height]' <<<"$picture")"
	run -1 grep -r hunter2 --exclude=received "$SESSION"
	ok xwitness verify
}

@test "the form: GTK 3" { fills_the_form gtk3; }
@test "the form: GTK 4" { fills_the_form gtk4; }
@test "the form: Qt 5" { fills_the_form qt5; }
@test "the form: Qt 6" { fills_the_form qt6; }
@test "the form: Swing" { fills_the_form swing; }
@test "the form: Chromium" { fills_the_form chromium; }
@test "the form: Firefox" { fills_the_form firefox; }

@test "Calc: a formula is entered, and goes through Save As into a CSV file" {
	printf '%s\n' item,count яблоки,3 pears,4 >t.csv
	cat >calc.xw <<-'END'
		start --a11y --put t.csv -- localc --nologo t.csv
		mouse click --name OK --timeout 60
		mouse click --name B4 --timeout 60
		type --enter =B2+B3
		expect node --name B4 --value 7
		fails 1 fill --role 'table cell' --name B4 ''
		screenshot
		menu File 'Save As...'
		fill --name Name --timeout 30 out.csv
		mouse click --role button --name Save
		mouse click --name-matches '^Use Text CSV Format'
		try mouse click --name OK --timeout 5
		expect file out.csv --text ,7
	END
	ok xwitness play --session default calc.xw
	same "$(cat "$RUNTIME/out.csv")" $'item,count\nяблоки,3\npears,4\n,7'
	same "$(logged 'map(select(.action == "screenshot"))[0].target.geometry | [.width, .height]')" '[1280,1024]'
}
