#!/usr/bin/env bats
# Browsers under --allow-host, with no setting of their own.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/../programs/sites.bash"

# reaches_only_the_allowed_site START-ARGUMENT...
reaches_only_the_allowed_site() {
	make_sites
	ok among_sites xwitness start --allow-host good.test "$@" http://good.test/trial
	ok xwitness wait --title '^tried' --timeout 60
	ok xwitness stop
	same "$(cut -d / -f 1 requests | sort -u)" '203.0.113.10 good.test'
	local url
	for url in 'allowed good.test' 'refused other.test' 'refused 203.0.113.20' 'refused notgood.test'; do
		holds "$(verdicts_logged)" "$url 80"
	done
}

@test "Chromium loads an allowed site, and reaches no other by name, by address or by redirect" {
	needs_browser chromium
	reaches_only_the_allowed_site --profile chromium -- chromium
}

@test "so does Firefox" {
	needs_browser firefox-esr
	reaches_only_the_allowed_site -- firefox-esr
}
