# For tests that speak to the MCP server line by line.
# shellcheck disable=SC2034,SC2154

META='"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}'

serve() {
	mkfifo requests responses
	xwitness mcp --settle-for 0.01 "$@" <requests >responses 2>errors 3>&- &
	SERVER=$!
	exec {TO}>requests {FROM}<responses
}

send() {
	echo "$1" >&"$TO"
}

# ask MESSAGE: the next response is then in output.
ask() {
	send "$1"
	IFS= read -r -t 60 output <&"$FROM"
}

calling() {
	echo "{\"jsonrpc\": \"2.0\", \"id\": ${3:-1}, \"method\": \"tools/call\", \"params\": {\"name\": \"$1\", \"arguments\": $2}}"
}

# use TOOL ARGUMENTS
use() {
	ask "$(calling "$1" "$2")"
	is .result.isError false || same "$output" ''
}

# refused TOOL ARGUMENTS TEXT
refused() {
	ask "$(calling "$1" "$2")"
	is .result.isError true
	holds "$(field '.result.content | map(.text) | join(" ")')" "$3"
}

use_start() {
	use start "${1:-"{}"}"
	XWITNESS_SESSION=$(field '.result.content[0].text | split(" ")[1]')
	export XWITNESS_SESSION
	SESSION=$XWITNESS_ROOT/$XWITNESS_SESSION
	RUNTIME=$SESSION/runtime LOG=$SESSION/actions/generation-0001.jsonl
}
