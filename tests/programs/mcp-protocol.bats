#!/usr/bin/env bats
# The MCP server's envelopes: ids, and batches.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/mcp.bash"

initialize() {
	ask '{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "'"$1"'"}}'
	is .result.protocolVersion "$1"
}

ping() {
	echo "{\"jsonrpc\": \"2.0\", \"id\": $1, \"method\": \"ping\"}"
}

@test "an id comes back exactly as it was written, and is logged with what its call did" {
	start_target
	serve --session default
	local id
	for id in 9007199254740991 -9007199254740991 123456789012345678901234567890 '"a\"b\\"' '"\u00e9"' '""'; do
		ask "$(ping "$id")"
		same "$output" "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":{}}"
	done
	ask "$(calling key '{"keys": "a", "screenshot": true}' 9007199254740991)"
	ask "$(calling type '{"text": "b"}' '"call \u00e9"')"
	ok xwitness key c
	same "$(logged 'map([.action, .call_id] | join(" ")) | unique')" \
		'["agent-picture 9007199254740991","key ","key 9007199254740991","screenshot 9007199254740991","type call é"]'
}

@test "a request that the parser refuses is answered under its id, and a notification is not" {
	start_target
	serve --session default
	local arguments
	for arguments in '{"text": "a\u0000b"}' '{"text": "\ud83d"}' '{"text": "\udc00 \"id\": 9"}' '{"text": "a", "text": "b"}' \
		"{\"text\": $(printf '[%.0s' {1..40})$(printf ']%.0s' {1..40})}" $'{"text": "\xff"}'; do
		ask "{\"params\": {\"id\": 8, \"name\": \"type\", \"arguments\": $arguments}, \"method\": \"tools/call\", \"jsonrpc\": \"2.0\", \"id\": 7}"
		is '[.id, .error.code]' '[7,-32602]'
	done
	ask "$(ping '"\u0000"')"
	holds "$output" '"id":"\u0000"'
	send '{"jsonrpc": "2.0", "method": "notifications/progress", "params": {"message": "\u0000"}}'
	ask '{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "ty'
	is '[.id, .error.code]' '[3,-32700]'
	local line
	for line in '{"jsonrpc": ' '"' '[' "$(ping null)" "$(ping '{}')" "$(ping '"\x"')" "$(ping '"\u12"')" "$(ping 01)"; do
		ask "$line"
		is keys '["error","jsonrpc"]'
	done
	same "$(received press)" ''
}

@test "a request that is too long is answered under its id, at whichever end that is" {
	serve -- "$TARGET"
	local ends
	for ends in '"id": 5, |' '|, "id": 5'; do
		printf '{%s"params": {"id": 1, "text": "' "${ends%|*}" >&"$TO"
		head -c $((17 * 1024 * 1024)) /dev/zero | tr '\0' x >&"$TO"
		ask "\", \"more\": {\"id\": 2}}${ends#*|}}"
		is '[.id, .error.code]' '[5,-32700]'
	done
}

@test "cancelling tells apart two ids that are one number when rounded" {
	start_target
	serve --session default
	send "$(calling wait '{"seconds": 300}' 1)"
	send "$(calling type '{"text": "a"}' 9007199254740992)"
	send "$(calling type '{"text": "b"}' 9007199254740993)"
	send '{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 9007199254740993}}'
	ask '{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}'
	holds "$output" '"id":9007199254740992,"result"'
	use key '{"keys": "c"}'
	same "$(received press)" 'target press a;target press c'
}

@test "under 2025-03-26 a batch gets one list of responses, and under other revisions it is refused" {
	start_target
	serve --session default
	local note='{"jsonrpc": "2.0", "method": "notifications/initialized"}'
	initialize 2025-03-26
	send "[$note, $note]"
	ask "[$(calling type '{"text": "a"}' 1), $note, $(ping 2), 3, $(calling type '{"text": "\u0000"}' 4), $(calling key '{"keys": "b"}' 5)]"
	is 'map([.id, .error.code]) | sort' '[[null,-32600],[1,null],[2,null],[4,-32602],[5,null]]'
	send "[$(calling wait '{"seconds": 300}' 6), $(ping 7)]"
	ask '[{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 6}}]'
	is 'map(.id)' '[7]'
	ask "[$(calling type '{"text": "x"}' 9) $(ping 10)]"
	is .error.code -32700
	ask '[]'
	is .error.code -32600
	ask '[{"jsonrpc": "2.0", "id": 8, "method": "initialize"}]'
	is '.[0].error.code' -32600
	initialize 2025-06-18
	ask "[$(calling type '{"text": "x"}')]"
	is .error.code -32600
	same "$(received press)" 'target press a;target press b'
}
