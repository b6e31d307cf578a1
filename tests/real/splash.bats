#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "Swing: a splash screen is not the program's window" {
	javac -d . "$BATS_TEST_DIRNAME/swing/Splash.java"
	echo '{"ready": {"window": false}}' >profile.json
	ok xwitness start --profile profile.json --put Splash.class -- java Splash
	ok xwitness wait --window-kind other
	fails 1 timeout xwitness wait --any --timeout 0
}
