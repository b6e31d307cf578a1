# Shared by the Genera tests. All of them run a stand-in, never licensed Genera.
# shellcheck disable=SC2034

source "$BATS_TEST_DIRNAME/helpers.bash"

GENERA_PROFILE=$TEST_STAGE/prefix/share/xwitness/profiles/genera.json
STAND_IN=$BATS_FILE_TMPDIR/stand-in

setup_file() {
	make-stand-in "$FIXTURES/stand-in-vlm" "$GENERA_PROFILE" "$STAND_IN"
}

need_tun() {
	[ "$(id -u)" = 0 ] || [ -w /dev/net/tun ] || skip 'needs /dev/net/tun'
}

# stand_in [JQ FILTER]: makes the stand-in's profile, so changed, this user's "genera".
stand_in() {
	need_tun
	mkdir -p "$HOME/.config/xwitness/profiles"
	jq "${1:-.}" "$STAND_IN/genera.json" >"$HOME/.config/xwitness/profiles/genera.json"
	export OPENGENERA_ARCHIVE=$STAND_IN/opengenera2.tar.bz2
	unset OPENGENERA_SNAP4
}

genera() {
	genera-computer-use "$@"
}

# The digest of the time request that the stand-in makes on the profile's network.
request_digest() {
	stand-in-vlm --print-request "$(jq -r '.program[2]' "$GENERA_PROFILE")" | sha256
}

# keys_received LAST: what the stand-in's main window has had, once that holds LAST.
keys_received() {
	await text "$SESSION/logs/generation-0001/guest.log" "main key $1"
	genera log | sed -n 's/^main key //p' | paste -sd ' '
}

staged() {
	recorded ".provenance.execution.files[] | select(.name == \"$1\") | $2"
}
