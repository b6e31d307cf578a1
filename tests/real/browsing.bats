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

close_browser() {
	ok xwitness window --session login close
	ok xwitness wait --session login --exit
}

# keeps_its_login ENDING START-ARGUMENT...
keeps_its_login() {
	make_sites
	ok among_sites xwitness start --session login --allow-host good.test "${@:2}" http://good.test/login
	ok xwitness wait --session login --title '^welcome' --timeout 60
	"$1"
	ok among_sites xwitness start --from login --allow-host good.test "${@:2}" http://good.test/account
	ok xwitness wait --title '^account' --timeout 60
	holds "$(field .window_title)" user=ada
}

@test "Chromium loads an allowed site, and reaches no other by name, by address or by redirect" {
	needs_browser chromium
	reaches_only_the_allowed_site --profile chromium -- chromium
}

@test "so does Firefox" {
	needs_browser firefox-esr
	reaches_only_the_allowed_site -- firefox-esr
}

@test "Chromium is still logged in, in a session that starts --from the one in which it logged in" {
	needs_browser chromium
	keeps_its_login close_browser --profile chromium -- chromium
}

@test "so is Firefox" {
	needs_browser firefox-esr
	keeps_its_login close_browser -- firefox-esr
}

stop_browser() {
	ok xwitness stop --session login
}

@test "a stop lets Chromium write its cookies" {
	needs_browser chromium
	keeps_its_login stop_browser --profile chromium -- chromium
}
