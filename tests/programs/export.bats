#!/usr/bin/env bats
# Bags, signatures, and the catalog.

source "$BATS_TEST_DIRNAME/helpers.bash"

record_something() {
	mkdir -m 755 shown
	echo note >note
	start_script "echo 'I see $PWD/shown'" --ro shown --put note
	COOKIE=$(on_display xauth list | awk '{ print $3; exit }')
	xwitness screenshot --region 0,0,20,20 --stdout >corner.png 2>/dev/null
	ok xwitness wait --image "$PWD/corner.png"
	ok xwitness key F1 --screenshot --label "100% é\\"
	ok xwitness stop
}

make_key() {
	ssh-keygen -q -t ed25519 -N '' -C '' -f "$1"
	echo "$1@example.org $(cat "$1.pub")" >"$1.signers"
}

@test "a bag verifies anywhere, by the manual's commands too, and holds no path or cookie of the host" {
	record_something
	start_target
	fails 1 already-running xwitness export bag
	ok xwitness stop
	make_key me
	ok xwitness export bag --sign me
	same "$(compgen -G '.xwitness-*')" ''
	fails 100 bad-file xwitness export bag
	run -1 grep -rlF -e "$TEST_STAGE" -e "$COOKIE" -e '"seal"' bag
	holds "$(cat bag/data/logs/generation-0001/guest.log)" 'I see /host-'
	cmp "$SESSION"/screenshots/0001-screenshot.png bag/data/screenshots/0001-screenshot.png
	same "$(jq -c '.predicate.generations[0].log' bag/statement.json)" \
		"{\"count\":5,\"head\":\"$(tail -n 1 bag/data/actions/generation-0001.jsonl | tr -d '\n' | sha256)\"}"
	same "$(pick .predicate.source_generations <bag/statement.json | jq -r '.[1].run_record_sha256')" "$(sha256 "$SESSION/run.json")"
	same "$(sed -n 's/Payload-Oxum: //p' bag/bag-info.txt)" "$(find bag/data -type f -printf '%s\n' | awk '{ sum += $1 } END { print sum "." NR }')"
	tar -c bag | (mkdir moved && tar -x -C moved)
	rm -rf "$XWITNESS_ROOT"
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' me.signers; } >windows.signers
	ok xwitness verify moved/bag --allowed-signers windows.signers
	is '[.bag.signer, .screenshots, .generations]' '["me@example.org",2,2]'
	cp me.signers allowed_signers
	sed -n '/^cd bag$/,/^\.Ed/{/^\.Ed/!{s/\\e/\\/g;s/someone@/me@/;p}}' "$TEST_STAGE/prefix/share/man/man5/xwitness-bag.5" >by-hand
	run -0 sh -e by-hand
	holds "$output" 'Good "xwitness" signature'
	touch bag/data/added
	run -1 sh -e by-hand
}

@test "a bag fails with a byte changed, added or removed in any file, or with any file added or removed" {
	record_something
	make_key me
	ok xwitness export bag --sign me
	local file size at
	while IFS= read -r file; do
		cp "$file" saved
		size=$(stat -c %s saved)
		for at in 0 $((size / 2)) $((size - 1)); do
			[ "$size" != 0 ] || break
			{ head -c $at saved && tail -c +$((at + 1)) saved | head -c 1 | tr '\0-\377' '\1-\377\0' && tail -c +$((at + 2)) saved; } >"$file"
			run -1 xwitness verify bag
			{ head -c $at saved && tail -c +$((at + 2)) saved; } >"$file"
			run -1 xwitness verify bag
		done
		{ cat saved && echo; } >"$file"
		run -1 xwitness verify bag
		rm "$file"
		run -1 xwitness verify bag
		cp saved "$file"
	done < <(find bag -type f)
	ok xwitness verify bag
	for file in extra data/extra data/screenshots/.hidden; do
		touch bag/$file
		fails 1 verification-failed xwitness verify bag
		says "$file: it was added"
		rm bag/$file
	done
	mkdir bag/data/empty
	fails 1 verification-failed xwitness verify bag
	rmdir bag/data/empty
	mv bag/data/run.json saved
	ln -s "$PWD/saved" bag/data/run.json
	fails 1 verification-failed xwitness verify bag
}

@test "only an allowed signer's signature of this very bag passes" {
	record_something
	make_key me
	make_key other
	ok xwitness export mine --sign me
	ok xwitness export theirs --sign other --no-pixels
	ok xwitness export unsigned
	ok xwitness verify theirs
	is '[.bag.signed, .bag.signer, .withheld]' '[true,null,2]'
	same "$(find theirs -name '*.png')" ''
	fails 1 verification-failed xwitness verify theirs --allowed-signers me.signers
	says 'not one that me.signers allows'
	fails 1 verification-failed xwitness verify unsigned --allowed-signers me.signers
	fails 1 verification-failed xwitness verify --allowed-signers me.signers
	cp mine/*.sig theirs/
	fails 1 verification-failed xwitness verify theirs --allowed-signers me.signers
	says 'not a signature of this bag'
	ok xwitness report ./theirs
	is .verified false
	fails 100 usage xwitness report ./mine --output mine/page.html
	fails 100 bad-file xwitness export never --sign none
	[ ! -e never ]
	echo more >>"$SESSION/screenshots/0001-screenshot.png"
	fails 1 verification-failed xwitness export never
}

@test "curate copies nothing without a review, and then only the picture" {
	start_target
	ok xwitness key F1 --screenshot --label marked
	local raw review=(--purpose 'Shows the mark' --basis 'Our own program' --alt 'A red bar')
	raw=$(field .screenshot.path)
	fails 1 already-running xwitness curate marked catalog "${review[@]}"
	ok xwitness stop
	fails 1 pending-review xwitness curate marked catalog "${review[@]}" --basis ' '
	is .placeholder 'TODO: screenshot pending rights review'
	fails 1 no-file xwitness curate 2 catalog "${review[@]}"
	fails 100 usage xwitness curate 1 catalog "${review[@]}" --crop 290,0,20,20
	[ ! -e catalog ]
	fails 100 bad-file xwitness curate /none/marked catalog "${review[@]}"
	ok xwitness curate "$raw" catalog "${review[@]}"
	cmp "$raw" catalog/0001-marked.png
	sed -i 's/$/\r/' catalog/catalog.json
	fails 100 bad-file xwitness curate 1 catalog "${review[@]}" --crop 20,30,40,10
	ok xwitness curate 1 catalog "${review[@]}" --crop 20,30,40,10 --name bar
	ok xwitness curate 1 catalog "${review[@]}" --alt Renewed
	same "$(find catalog -mindepth 1 -printf '%P\n' | sort | xargs)" '0001-marked.png bar.png catalog.json'
	output=$(jq -c . catalog/catalog.json)
	is '.assets | map(.alt)' '["Renewed","A red bar"]'
	swatch red.png red 40x10
	is '.assets[1] | [.pixel_sha256, .png_sha256, .raw.png_sha256, .raw.file, .crop.x, .shutdown.status] | join(" ")' \
		"$(pixel_digest red.png) $(sha256 catalog/bar.png) $(sha256 "$raw") 0001-marked.png 20 stopped"
	is '.assets[0].action_prefix' "$(pick .log <"${raw%.png}.json")"
	[[ $output != *"$TEST_STAGE"* ]]
}

@test "a name that is both a session and a bag is refused, and any other folder is passed over" {
	start_target
	ok xwitness stop
	mkdir default
	ok xwitness verify default
	is .session_dir "$SESSION"
	fails 100 usage xwitness export default default
	says --session
	ok xwitness export default
	local verb
	for verb in verify report replay; do
		fails 100 usage xwitness $verb default
		says ./default
	done
	fails 100 usage xwitness verify --session default ./default
	fails 100 bad-file xwitness report --output missing/page.html
	fails 1 no-session xwitness export --session none other
}

@test "a bare key is no list of signers" {
	start_target
	ok xwitness stop
	make_key me
	ok xwitness export bag --sign me
	fails 100 bad-file xwitness verify bag --allowed-signers me.pub
	says 'a name comes before'
}

# bats test_tags=root
@test "for a user whom ssh-keygen will not serve, a good signature is not called bad" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	start_target
	ok xwitness stop
	make_key me
	ok xwitness export bag --sign me
	chmod -R a+rX bag
	chmod a+x "$BATS_RUN_TMPDIR"
	fails 1 missing-dependency setpriv --reuid 23999 --regid 23999 --clear-groups xwitness verify ./bag
	says 'no name'
}
