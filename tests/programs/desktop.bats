#!/usr/bin/env bats
# The desktop fixture and its receipt. Each rejection spoils a receipt that a real run made.

source "$BATS_TEST_DIRNAME/helpers.bash"

RECEIPT=$BATS_FILE_TMPDIR/receipt.json

setup_file() {
	"$TEST_STAGE/tests/desktop/run" "$FIXTURES/desktop" >"$RECEIPT"
}

# rejects REASON CHANGE...: each change, alone, gives that reason and no other.
rejects() {
	local change
	for change in "${@:2}"; do
		jq "$change" "$RECEIPT" >spoiled.json
		fails 1 verification-failed recordctl verify-receipt --sources "$TEST_STAGE" spoiled.json
		same "$change: $(field '.problems | map(.reason) | join(" ")')" "$change: $1"
	done
}

@test "the fixture's receipt verifies, and so does the one in the manual" {
	ok recordctl verify-receipt --sources "$TEST_STAGE" "$RECEIPT"
	holds "$(field .boundary)" 'X11 on Xvfb only'
	ok recordctl verify-receipt --sources "$TEST_STAGE" "$TEST_STAGE/receipt.json"
	run -1 grep -E '"/|clipboard-é|controlled file|X11-unix|iVBOR' "$RECEIPT" "$TEST_STAGE/receipt.json"
	same "$(jq -c '[.displays[].scale, (.captures | map(.redactions))]' "$RECEIPT")" '[1.5,1.5,[3,3,0]]'
}

@test "a run with the occluder left up sends no input, and gives no receipt" {
	run -1 --separate-stderr "$TEST_STAGE/tests/desktop/run" "$FIXTURES/desktop" --leave-occluder
	same "$output" ''
	says '"Fixture occluder" covers'
	says 'the target got 0 events'
}

@test "a run that really keeps unredacted pictures is caught by the fixture's own searches" {
	mkdir tests
	cp -r "$TEST_STAGE/tests/desktop" tests
	jq '.sensitive |= .[1:] | .retention = 600' "$TEST_STAGE/tests/desktop/profile.json" >tests/desktop/profile.json
	tests/desktop/run "$FIXTURES/desktop" >leaky.json
	same "$(jq -c '[.captures[1].sensitive_pixels, .pixels.files_with_raw_pixels, .retention.pictures_left]' leaky.json)" '[6400,3,3]'
	fails 1 verification-failed recordctl verify-receipt leaky.json
	is '.problems | map(.reason)' '["unexpected-contents","raw-pixels","retained-screenshot"]'
}

@test "a browser in the target's place is rejected" {
	rejects browser-substitution '.target.toolkit = "Chromium 120"' '.target.browser_libraries = ["webkit"]' 'del(.target.programs.target)' \
		'del(.target.programs.panel)'
}

@test "a missing native capability is rejected" {
	rejects missing-capability '.native.extensions -= ["XTEST"]' 'del(.native.programs.xshot)'
}

@test "a single display, or an unscaled one, is rejected" {
	rejects single-display '.displays |= .[:1]' 'del(.captures[].bytes)' \
		'.captures[2].screen = 0' '.captures[2].pixel_sha256 = .captures[1].pixel_sha256'
	rejects unscaled '.displays[1] |= (.scale = 1 | .width_mm = 169)' '.displays[0].scale = 2'
}

@test "a failed accessibility match is rejected" {
	rejects accessibility-mismatch '.accessibility.entry.matches = 2' 'del(.accessibility.button)' \
		'.accessibility.entry.role = "label"' '.accessibility.window.name = "Other"'
}

@test "a missing occlusion refusal or recovery is rejected" {
	rejects no-occlusion-refusal '.occlusion.refusals = ["no-window"]' '.occlusion.events_while_occluded = 1'
	rejects no-occlusion-recovery '.occlusion.occluder_exited = false' '.actions[].anchored = false' \
		'.actions |= map(select(.outcome != "refused"))' '.actions |= reverse' \
		'.actions |= [{action: "type", outcome: "failed-or-partial"}] + .'
}

@test "a transaction that the target did not see is rejected" {
	rejects transaction-mismatch '.transaction.observed.pasted_sha256 = .transaction.observed.source_sha256' 'del(.transaction)'
}

@test "raw pixels, or a screenshot that outlived its time, are rejected" {
	rejects raw-pixels '.pixels.files_with_raw_pixels = 1' '.captures[0].sensitive_pixels = 5' '.captures[].redactions = 0' \
		'.captures[0].mode = "0644"'
	rejects retained-screenshot '.retention.pictures_left = 1' '.captures[0].path = "0001.png"'
}

@test "an incomplete cleanup is rejected" {
	rejects incomplete-cleanup '.cleanup.processes_gone = false' '.cleanup.socket_gone = null' 'del(.cleanup.scratch_gone)' \
		'.cleanup.files_gone = false'
}

@test "stale source digests are rejected" {
	rejects stale-sources 'del(.sources["tests/desktop/run"])' '.sources["tests/desktop/old.c"] = "00"'
	mkdir tests
	cp -r "$TEST_STAGE/tests/desktop" tests
	ok recordctl verify-receipt "$RECEIPT"
	echo '/* changed */' >>tests/desktop/target.c
	fails 1 verification-failed recordctl verify-receipt "$RECEIPT"
	says tests/desktop/target.c
}

@test "a claim beyond X11 on Xvfb, or anything that a receipt excludes, is rejected" {
	rejects overclaim '.claims += ["wayland"]' '.boundary = "Any desktop"'
	rejects unexpected-contents '.transaction.clipboard = "text"' '.captures[0].png = "iVBORw0KGgo"' \
		'.runtime.system = "/tmp/.X11-unix/X0"' '.native.wayland_proven = true' \
		'.occlusion.refusals += ["socket at /tmp/.X11-unix/X0"]' 'del(.created_at)' 'del(.runtime.x_vendor)'
	fails 100 bad-file recordctl verify-receipt - <<<'{}'
	fails 1 newer-schema recordctl verify-receipt <(jq '.schema = 2' "$RECEIPT")
}
