#!/usr/bin/env bats
# Scripts: reading, checking, expecting, and always stopping.

source "$BATS_TEST_DIRNAME/helpers.bash"

# write LINE...: a script that starts the target.
write() {
	printf '%s\n' "start -- $TARGET" "$@" >script
}

play() {
	xwitness play --session default "$@" script
}

@test "a script has a shell's quoting and comments, and none of its expansions" {
	cat >script <<-END
		# A comment, and then a blank line.

		start -- $TARGET   # and another
	END
	cat >>script <<-'END'
		type 'a "b" $HOME #c'
		xwitness TYPE "\"d\" \$e \f"
		type g\ h#i$(j)*''
		type $'\u00e9\'\\\n'
		type \
		    -- --k
		try mouse click 999 999
		stop
	END
	run -0 --separate-stderr xwitness play script
	is '[.passed, .steps, .status]' '[true,8,"stopped"]'
	same "$stderr" "xwitness play: kept session $(field .session)"
	same "$(cat "$(field .runtime_dir)/text")" $'a "b" $HOME #c"d" $e \\fg h#i$(j)*é\'\\\n--k'
	ok xwitness verify "$(field .session_dir)"
}

@test "a script saved on Windows works, and its paths are relative to it" {
	mkdir folder
	printf 'x\r\n' >'folder/a file'
	printf '%s\r\n' "start --put 'a file' -- $TARGET" "type --file 'a file'" "type \\" "'é" "z'" "expect file text \$'x\\né\\nz'" >crlf
	{ printf '\xef\xbb\xbf' && cat crlf; } >folder/utf-8
	{ printf '\xff\xfe' && iconv -t UTF-16LE crlf; } >folder/utf-16
	ok xwitness play --session default folder/utf-8
	ok xwitness play --session default folder/utf-16
}

@test "a mistake on any line is found before anything runs" {
	local case
	for case in 'tpye a|did you mean type' "type 'a|not closed" 'type a > b|no shell' 'type a b|one TEXT' \
		'key ctrl+nokey|nokey' 'mouse click 1 x|"x"' 'wait --stabel-for 1|--stable-for' 'wait --title (|regular expression' \
		'wait --image none.png|none.png' 'screenshot --region 1,2|--region' 'wait --window-kind other-one|window kind' \
		'expect image none.png|--update' 'expect file|usage' 'expect text a --count 2|--count' 'put none|none' \
		'wait --file ../x|../x' 'start xterm|only one' 'key a --session b|cannot be used in a script' 'resume|no command' \
		'exec|too few' 'type --secret|--secret FILE' $'type \xff|UTF-8' 'type “a b”|curly' $'key\xc2\xa0a|no-break'; do
		write 'type fine' "${case%|*}" 'type fine'
		run -100 --separate-stderr play </dev/null
		is .line 3
		says 'script, line 3: '
		says "${case##*|}"
	done
	echo 'start -- no-such-program' >script
	fails 100 no-program play
	echo '# nothing' >script
	fails 100 bad-script play
	write 'key a'
	ok play --check
	[ ! -e "$SESSION" ]
}

@test "a step that fails ends the script, with its line, a picture and a stopped session" {
	write 'type a' 'key --title none b' 'type c'
	fails 1 no-window play
	is '[.passed, .line, .status]' '[false,3,"stopped"]'
	same "$(cat "$RUNTIME/text")" a
	same "$(logged '.[-2:] | [.[0].screenshot.name, .[1].parameters.command, .[1].error]')" '["0001-failure","key --title none b","no-window"]'
	write 'key F8' 'wait --exit'
	fails 1 program-exited play
	write 'key F8' 'expect exit 7'
	ok play
	write 'key F8' 'expect exit 0'
	fails 1 program-exited play
	says 'status 7, not 0'
}

@test "the session is stopped even if play is killed" {
	local signal player keeper
	write 'type a' 'wait --seconds 60'
	for signal in TERM KILL; do
		xwitness play --session default script >result 2>&1 3>&- &
		player=$!
		await text "$RUNTIME/text" a
		keeper=$(recorded .supervisor_pid)
		kill -$signal $player
		await exit $player "$keeper"
		same "$(recorded .status)" stopped
		ok xwitness stop --discard
	done
}

@test "expect image waits for the picture, shows a difference, and --update accepts it" {
	write 'key F1' 'expect image pictures/marked.png --region 10,20,100,50 --timeout 30'
	ok play --update
	is .updated '["pictures/marked.png"]'
	same "$(convert pictures/marked.png -format '%wx%h %[hex:p{10,10}]' info:)" '100x50 FF0000'
	sed -i 's/key F1/key F11/' script
	ok play --update
	is .updated '[]'
	sed -i 's/key F11/key a/; s/timeout 30/timeout 0.2/' script
	fails 1 timeout play
	is '[.changed_pixels, .changed]' '[400,{"x":20,"y":30,"width":40,"height":10}]'
	same "$(convert "$(field .difference.path)" -format '%[hex:p{10,10}]' info:)" FF0000
	is .difference.changed_pixels 400
	ok xwitness verify
	sed -i 's/$/ --ignore 20,30,40,10/; 1,2s/ --ignore.*//' script
	ok play
	sed -i 's/ --ignore.*//' script
	ok play --update
	is .updated '["pictures/marked.png"]'
	ok play
}

@test "expect file is exact but for line endings, and expect text finds a text" {
	printf 'one\r\ntwo\r\n' >expected
	write "type \$'one\\ntwo'" 'expect file text --same-as expected' 'expect file text --text ne' 'expect file text one --timeout 0.1'
	fails 1 timeout play
	is .line 5
	says 'had other content'
	write 'type new' 'expect file events --text "press w"' 'exec cp text copy' 'expect file copy --same-as expected --timeout 0.1'
	ok play --update
	same "$(cat expected)" new
	printf '%s\n' 'start --a11y -- mousepad' 'expect text Document' 'expect text Absent --timeout 0.2' >script
	fails 1 timeout play
	is .line 3
}

@test "secrets come from files or the terminal, and a long text is typed whole" {
	echo -n hunter2 >secret
	write 'type --secret' "type $(printf '%*s' 140000 '' | tr ' ' x)"
	ok play --secret secret
	same "$(head -c 8 "$RUNTIME/text") $(wc -c <"$RUNTIME/text")" 'hunter2x 140007'
	write 'type --secret'
	mkfifo keys
	script -qec 'xwitness play --session default script' /dev/null <>keys >screen 3>&- &
	await text screen 'Text for line 2'
	echo typed >keys
	wait $!
	same "$(cat "$RUNTIME/text")" typed
	run -1 grep -r 'hunter2\|"typed' "$SESSION/actions" screen
}

@test "an earlier run's files do not meet a later one's expectations" {
	write "exec sh -c 'echo 42 >answer'" 'expect file answer 42'
	ok play
	write 'expect file answer 42 --timeout 0'
	fails 1 timeout play
	write 'expect file answer --same-as new --timeout 0.25'
	fails 1 timeout play --update
	says '0.25 s'
}

@test "a line is read by the same table as the command" {
	local line
	for line in 'expect file a --label' 'expect file a --same-as' 'key a --help' 'mouse move 1 2 --count 2' 'key nonesuch' \
		'wait --title "("' 'screenshot --region 1,2' 'get ../a'; do
		printf '%s\n' "start -- $TARGET" "$line" >script
		run -100 --separate-stderr xwitness play --check script
		is .line 2
	done
	printf '%s\n' "start -- $TARGET" 'exec gzip --stdout --session a' >script
	ok xwitness play --check script
}

@test "checking a script takes the same few processes, however long it is" {
	{ echo "start -- $TARGET" && yes 'key ctrl+a --settle' | head -n 500; } >script
	ok strace -f -z -o calls -e trace=execve xwitness play --check script
	is .steps 501
	same "$(grep -c 'execve(' calls)" 3
}

@test "how a script went is in the run record if its program ended first, and cannot be changed" {
	printf '%s\n' "start -- $TARGET" 'try key F8' 'wait --exit' 'expect file none' >script
	run -1 xwitness play --session default script
	same "$(recorded '.script_ending | [.outcome, .parameters.line]')" '["refused",4]'
	ok xwitness verify
	fails 1 busy recordctl conclude "$SESSION" <<<'{"generation": 1, "outcome": "succeeded"}'
	sed -i 's/"refused"/"succeeded"/' "$SESSION/run.json"
	fails 1 verification-failed xwitness verify
}

@test "a line that comes after the program has exited says so, and a blank last line is named" {
	printf '%s\n' "start -- xterm -e sh -c 'read -r _'" 'key Return' 'try wait --exit' 'type late' >script
	run -1 --separate-stderr xwitness play --session default script
	says 'the program had exited with status 0'
	printf '%s\n' "start -- xterm -e sh -c 'printf \"a\\n\\n\" >saved; read -r _'" 'wait --file saved' 'expect file saved a --timeout 1' >script
	run -1 --separate-stderr xwitness play --session default script
	says 'with a blank line at its end'
}
