# For the tests of run, which refuses a folder that holds home or the records.

source "$BATS_TEST_DIRNAME/helpers.bash"

setup() {
	make_surroundings
	mkdir -m 755 work
	cd work || return
}

sessions() {
	find "$XWITNESS_ROOT" -mindepth 1 -maxdepth 1 ! -name '.*' -printf '%f\n'
}
