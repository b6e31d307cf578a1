#!/usr/bin/env bats
# The report, in real Firefox.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/../programs/report.bash"

export REPORT_BROWSER=firefox

@test "a failed script's report works in Firefox: wide, narrow, and with its script blocked" {
	needs_browser firefox-esr
	report_failed_script
	browse traced,narrow,blocked page.html "$ROOT_DIGEST"
}

@test "a report of 1,000 traced steps stays usable in Firefox" {
	needs_browser firefox-esr
	report_long_script
	browse long page.html
}
