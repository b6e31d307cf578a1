#!/usr/bin/env bats
# Suites: here, resumed, and over hosts.

source "$BATS_TEST_DIRNAME/helpers.bash"

# write NAME LINE...
write() {
	printf '%s\n' "start -- $TARGET" "${@:2}" >"$1"
}

junit() {
	xmllint --xpath "$1" xwitness-results/junit.xml
}

@test "a suite gives JUnit, TAP, and an index that leads to each report" {
	write good 'type a' 'expect file text a'
	write $'bad <b> $(touch x) \' # TODO' 'key F8' 'expect exit 7' 'expect file text "<b>" --timeout 0'
	write broken 'tpye a'
	run -1 --separate-stderr xwitness suite --jobs 3 good bad* broken ./good
	is '[.error, .passed, .failed, .not_run]' '["suite-failed",1,2,0]'
	says '3/3 '
	[ ! -e x ]
	same "$(junit 'concat(//@tests, //@failures, //@errors, " ", //testcase[2]/@name)')" $'320 bad <b> $(touch x) \' # TODO'
	holds "$(junit 'string(//testcase[3]/failure/@message)')" 'line 2: a script has no command "tpye"'
	same "$(junit 'string(//testcase[3]/failure)')" "$(junit 'string(//testcase[3]/failure/@message)')"
	run -1 prove --exec cat xwitness-results/results.tap
	holds "$output" 'Failed tests:  2-3'
	browse index xwitness-results/index.html
	ok xwitness verify xwitness-results/good-*/bag
	same "$(xwitness list | jq '.sessions | length')" 1
	cp -R xwitness-results/broken-* xwitness-results/kept-2026122501
	run -0 --separate-stderr xwitness suite good
	same "$(find xwitness-results -name result.json | wc -l)" 2
	fails 100 bad-file xwitness suite good --output "$HOME/.."
	fails 100 bad-file xwitness suite none
}

@test "a suite names a crash, has no path of this machine in its summaries, and says what --update rewrote" {
	mkdir scripts
	write scripts/crash 'key F8' 'wait --title never'
	write scripts/differs 'expect image shown.png --timeout 0.1'
	swatch scripts/shown.png red 300x200
	run -1 --separate-stderr xwitness suite scripts/crash scripts/differs
	holds "$(junit 'string(//testcase[1]/failure)')" 'exited with status 7'
	grep -q 'line 3</a>: .*exited with status 7' xwitness-results/index.html
	run -1 grep -F "$XWITNESS_ROOT" xwitness-results/{index.html,junit.xml,results.tap} xwitness-results/*/report.html
	[ -d "$(echo xwitness-results/differs-*)/bag/data/trace" ]
	run -0 --separate-stderr xwitness suite --update --no-trace scripts/differs
	is .updated '["scripts/shown.png"]'
	says 'scripts/differs rewrote scripts/shown.png'
	grep -q 'rewrote scripts/shown.png' xwitness-results/index.html
	[ ! -e "$(echo xwitness-results/differs-*)/bag/data/trace" ]
}

@test "an interrupted suite leaves no session running, and resumes where it was" {
	mkdir -m 777 gate
	echo a >letters
	write a 'type --file letters'
	printf '%s\n' "start --rw gate -- $TARGET" "exec sh -c 'cd $PWD/gate; echo here >reached; [ -e open ] || exec sleep 60'" >b
	write c 'type c'
	xwitness suite --jobs 1 a b c >result 2>progress 3>&- &
	local suite=$! before
	await text gate/reached here
	await text progress '1/3 passed a'
	fails 1 busy xwitness suite a
	kill $suite
	await exit $suite
	same "$(jq -c '[.error, .passed, .not_run]' result)" '["interrupted",1,2]'
	same "$(xwitness list | jq -c '[.sessions[].status]')" '["stopped"]'
	before=$(cat xwitness-results/a-*/result.json)
	touch gate/open
	run -0 --separate-stderr xwitness suite --resume a b c
	is .passed 3
	same "${#stderr_lines[@]} $(cat xwitness-results/a-*/result.json)" "2 $before"
	echo edited >letters
	run -0 --separate-stderr xwitness suite --resume a b c
	same "$stderr" 'xwitness suite: 3/3 passed a'
}

# bats test_tags=root
@test "over two hosts, one of them cut off midway, every script has exactly one result" {
	mkdir scripts data
	mkdir -m 777 gate
	echo -n carried >data/text
	local n
	for n in 1 2 3 4; do
		printf '%s\n' "start --rw $PWD/gate -- $TARGET" 'type --file ../data/text' "expect file text carried" \
			"with sh -c 'uname -n >>$PWD/gate/ran; [ \$(uname -n) = one ] || exec sleep 60'" \
			"with await text $PWD/gate/cut yes" 'screenshot' >scripts/$n
	done
	cat >scenario <<-'END'
		xwitness suite --jobs 1 --sshlogin one,two scripts/* \
			--ssh "ssh -F $PWD/ssh-settings -o ServerAliveInterval=2 -o ConnectTimeout=5" >result 2>progress &
		await text gate/ran two
		ip -n two link set eth0 down
		echo yes >gate/cut
		wait $!
	END
	private two-hosts bash scenario || same "$(cat progress ./*.log)" ''
	same "$(jq -c '[.passed, .failed, .not_run]' result) $(junit 'count(//testcase)')" '[4,0,0] 4'
	same "$(sort gate/ran | uniq -c | xargs)" '4 one 1 two'
	same "$(jq -r '.script + .host' xwitness-results/*/result.json | xargs)" 'scripts/1one scripts/2one scripts/3one scripts/4one'
	same "$(grep -c ' passed scripts/' progress)" 4
	for n in xwitness-results/*/bag; do
		ok xwitness verify "$n"
		is .screenshots 1
	done
	same "$(find one -name '.xwitness-job*')" ''
}

@test "a suite runs in a folder whose name GNU parallel dislikes" {
	mkdir 'job@2 (é~)'
	cd 'job@2 (é~)'
	write good 'type a' 'expect file text a'
	run -0 --separate-stderr xwitness suite good
	is .passed 1
}
