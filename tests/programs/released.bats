#!/usr/bin/env bats
# What releases have promised. Lines and samples in tests/released may be added, and never changed or removed.

source "$BATS_TEST_DIRNAME/helpers.bash"

RELEASED=$TEST_STAGE/released

unpack() {
	rm -rf ./sample
	mkdir sample
	tar -x --no-same-owner -C sample -f "$1"
	cd sample || return
	export XWITNESS_ROOT=$PWD/state
}

@test "the verbs, flags, fields and exit codes are those that are pinned" {
	"$RELEASED/interface" | LC_ALL=C sort -u >offered
	diff "$RELEASED/interface.txt" offered
}

@test "every release's session, bag, receipt, profile, script and catalog still open" {
	local sample
	for sample in "$RELEASED"/*.tar.xz; do
		cd "$BATS_TEST_TMPDIR"
		unpack "$sample"
		ok xwitness verify
		is '[.generations, .screenshots]' '[2,2]'
		[[ $sample == */0.1.0.* ]] || is '[(.trace != null), .unaccounted_input]' '[true,false]'
		ok xwitness verify bag --allowed-signers allowed_signers
		ok recordctl verify-receipt --sources sources receipt.json
		ok xwitness report ./bag
		is '[.verified, .pictures]' '[true,1]'
		holds "$(xwitness replay --print)" 'expect image'
		ok xwitness export again
		ok xwitness curate answered catalog --name second --purpose a --basis b --alt c
		same "$(jq '.assets | length' catalog/catalog.json)" 2
		ok xwitness play --session default script
		ok xwitness verify
		is .generations 3
	done
}

@test "records of a newer schema are refused as that, and left alone" {
	unpack "$RELEASED/0.1.0.tar.xz"
	sed -i 's/"schema": 1/"schema": 2/' catalog/catalog.json receipt.json
	fails 1 newer-schema xwitness curate answered catalog --purpose a --basis b --alt c
	fails 1 newer-schema recordctl verify-receipt --sources sources receipt.json
	sed -i 's/session:1/session:2/' bag/statement.json
	fails 1 newer-schema xwitness verify bag
	sed -i 's/"schema": 1/"schema": 2/' state/default/run.json state/default/runs/*2.json
	local verb before
	before=$(cat state/default/run*.json state/default/runs/* | sha256)
	for verb in status verify report replay 'export new' 'key a' 'start -- xterm'; do
		# shellcheck disable=SC2086
		fails 1 newer-schema xwitness $verb
		says 'newer xwitness'
	done
	same "$(cat state/default/run*.json state/default/runs/* | sha256)" "$before"
}

@test "what 0.1.0 should not have stored stays in its session, and is in no copy" {
	unpack "$RELEASED/0.1.0-leaky.txz"
	same "$(grep -rl old-canary state | wc -l)" 4
	ok xwitness verify
	ok xwitness export bag
	ok xwitness report
	xwitness replay --print >printed
	holds "$(cat printed)" API_TOKEN
	run -1 grep -rl old-canary bag default-report.html printed
	same "$(pick .script_ending.parameters.line <bag/data/run.json)" 6
	ok xwitness verify bag
}
