#!/usr/bin/env bats
# The programs that serve many requests, for a long conversation.

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

@test "the MCP server's memory is flat over 10,000 calls" {
	start_target
	run -0 soak-mcp 10000
	((output < 64))
}
