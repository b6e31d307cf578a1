#!/usr/bin/env bats
# The clipboard, judged by xclip and by a real paste.

source "$BATS_TEST_DIRNAME/helpers.bash"

theirs() {
	on_display xclip -selection clipboard -o "$@"
}

# give FILE [OPTION...]: xclip owns the clipboard. It has taken it once our own owner has given way.
give() {
	local ours
	xwitness clipboard set '' >/dev/null
	ours=$(family "$(recorded .supervisor_pid)" | paste -sd ,)
	ours=$(ps -o pid=,comm= -p "$ours" | awk '$2 == "xselection" { print $1 }')
	on_display xclip -selection clipboard -quiet -i "${@:2}" <"$1" &>/dev/null 3>&- &
	# shellcheck disable=SC2086
	await exit $ours
}

@test "set returns inside a command substitution, and mousepad pastes the text" {
	touch notes
	ok xwitness start --put notes -- mousepad notes
	same "$(xwitness clipboard set 'Zürich 你好' 2>&1 | jq -r .outcome)" succeeded
	ok xwitness key ctrl+v
	ok xwitness wait --title '^\*'
	ok xwitness key ctrl+s
	await text "$RUNTIME/notes" 'Zürich 你好'
	same "$(xwitness clipboard get)" 'Zürich 你好'
	run -1 grep -r --exclude-dir=runtime -e rich -e "$(printf 'Zürich 你好' | sha256)" "$SESSION"
	same "$(logged 'map(select(.action | startswith("clipboard")) | .result.bytes // empty)')" '[14,14]'
}

@test "16 MiB go both ways, and more is refused" {
	start_target
	yes 'É 0123456789ab' | head -c 16777215 >large
	echo >>large
	ok xwitness clipboard set --file large
	theirs | cmp - large
	xwitness clipboard get | cmp - large
	tr a b <large >other
	give other
	xwitness clipboard get | cmp - other
	echo >>other
	fails 100 too-large xwitness clipboard set <other
	give other
	run -1 --separate-stderr xwitness clipboard get
	same "$output" ''
	says 'limit of 16 MiB'
}

@test "Latin-1 is offered only when it is exact; empty text is text; bad text is refused" {
	start_target
	run -1 --separate-stderr xwitness clipboard get
	says 'clipboard is empty'
	printf '\xef\xbb\xbfé\r\n' | xwitness clipboard set
	same "$(theirs -t STRING | od -An -tx1)" ' e9 0d 0a'
	ok xwitness clipboard set 你
	same "$(theirs -t TARGETS | grep -c STRING)" 1
	ok xwitness clipboard set ''
	run -0 xwitness clipboard get
	same "$output" ''
	fails 100 bad-text xwitness clipboard set $'\xff'
	fails 100 usage xwitness clipboard set two words
}

@test "an owner that does not answer cannot hang get" {
	start_target
	echo text >text
	give text
	local owner
	owner=$(member $! xclip)
	kill -STOP "$owner"
	run -1 --separate-stderr xwitness clipboard get --timeout 0.3
	kill -KILL "$owner"
	same "$(logged last.error)" timeout
}

@test "the owner is inside the session: it gives way to the next, and dies with it even if stopped" {
	start_target
	local keeper first second
	keeper=$(field .supervisor_pid)
	ok xwitness clipboard set one
	first=$(member "$keeper" xselection)
	run -1 grep -a one "/proc/$first/cmdline"
	ok xwitness clipboard set two
	await exit "$first"
	same "$(theirs)" two
	second=$(member "$keeper" xselection)
	kill -STOP "$second"
	ok xwitness stop
	none_alive "$second"
}

@test "--primary is a selection of its own, which xterm pastes" {
	ok xwitness start -- xterm -e sh -c 'head -n 1 >got; exec cat'
	fails 1 no-selection xwitness with xselection get --primary --output-fd 2
	ok xwitness clipboard set other
	ok xwitness clipboard set --primary $'pasted\n'
	ok xwitness key shift+Insert
	await text "$RUNTIME/got" pasted
	same "$(xwitness clipboard get --primary) $(xwitness clipboard get)" 'pasted other'
}

@test "--type carries bytes as they are, and as that type alone" {
	start_target
	{ printf '\xff\xfe'; head -c 300000 /dev/urandom; } >bytes
	ok xwitness clipboard set --type image/png --file bytes
	theirs -t image/png | cmp - bytes
	same "$(theirs -t TARGETS | paste -sd ' ')" 'TARGETS TIMESTAMP MULTIPLE image/png'
	xwitness clipboard get --type image/png | cmp - bytes
	run -1 xwitness clipboard get
	holds "$output" 'is not text'
	fails 100 usage xwitness clipboard set --type DELETE text
}

@test "an owner that answers with another type than was asked for is refused, with what it has" {
	start_target
	echo picture >picture
	give picture -t image/jpeg
	xwitness clipboard get --type image/jpeg | cmp - picture
	run -1 --separate-stderr xwitness clipboard get --type image/png
	says 'is not image/png; it has image/jpeg'
	run -1 --separate-stderr xwitness clipboard get
	same "$output" ''
	says 'is not text'
}

@test "a request for several targets gets those that there are" {
	start_target
	ok xwitness clipboard set é
	same "$(xwitness with "$FIXTURES/ask-several" UTF8_STRING image/png TEXT)" $'UTF8_STRING é\nnone\nTEXT é'
}
