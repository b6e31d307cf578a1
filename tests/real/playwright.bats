#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

results() {
	cat out/seen.json
}

@test "Playwright: headed, with Node under home, it passes and fails as under xvfb-run" {
	needs_browser chromium
	local bin=$HOME/.nvm/versions/node/current/bin seen
	mkdir -p "$bin" "$bin/../lib"
	bin=$(realpath "$bin")
	cp "$(command -v node)" "$bin"
	PATH=$bin:$PATH
	enter_project playwright
	mkdir node_modules
	cp -R "$TEST_STAGE/tests/node/node_modules/playwright-core" node_modules
	seen=$(jq -nc --arg node "$bin/node" '{answer: "Hello, Ada", headed: true, $node}')
	as_under_xvfb_run 0 "$seen" node greet.js 'Hello, Ada'
	as_under_xvfb_run 1 "$seen" node greet.js 'Goodbye, Ada'
}
