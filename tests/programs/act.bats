#!/usr/bin/env bats
# The vendors' actions, judged by what a program received.

source "$BATS_TEST_DIRNAME/helpers.bash"

# start_desk SCALE: the model sees 400x300, of a screen that is so many times larger.
start_desk() {
	SCALE=$1
	ok xwitness start --screen $((400 * SCALE))x$((300 * SCALE)) -- "$TARGET" "main,-2,-2,$((400 * SCALE)),$((300 * SCALE)),t"
}

# at X Y: where the model's point is on the screen.
at() {
	echo "$(($1 * SCALE + SCALE / 2)),$(($2 * SCALE + SCALE / 2))"
}

act() {
	xwitness act --size 400x300 --settle-for 0.01 >answers
}

answers() {
	jq -src "$1" answers
}

# picture FILTER FILE
picture() {
	answers "$1" | sed 's/^data:image\/png;base64,//' | base64 -d >"$2"
}

anthropic_actions() {
	cat <<-'END'
		{"action": "mouse_move", "coordinate": [10, 11]}
		{"action": "left_click"}
		{"action": "right_click", "coordinate": [399, 299]}
		{"action": "middle_click", "coordinate": [0, 0], "text": "CTRL"}
		{"action": "double_click", "coordinate": [30, 31]}
		{"action": "triple_click", "coordinate": [40, 41], "key": "ctrl"}
		{"action": "left_click_drag", "start_coordinate": [50, 51], "coordinate": [60, 61]}
		{"action": "left_click_drag", "coordinate": [70, 71], "text": "ctrl"}
		{"action": "left_mouse_down"}
		{"action": "mouse_move", "coordinate": [80, 81]}
		{"action": "left_mouse_up"}
		{"action": "scroll", "scroll_direction": "down", "scroll_amount": 2}
		{"action": "scroll", "coordinate": [90, 91], "scroll_direction": "left", "scroll_amount": 1, "text": "ctrl"}
		{"action": "key", "text": "CTRL+s"}
		{"action": "key", "text": "Tab", "repeat": 2}
		{"action": "hold_key", "text": "x", "duration": 0.05}
		{"action": "type", "text": "é-\n"}
		{"action": "wait", "duration": 0.01}
		{"action": "cursor_position"}
		{"action": "screenshot"}
		{"action": "zoom", "region": [10, 20, 110, 70]}
	END
}

# clicked BUTTON X Y [COUNT]
clicked() {
	for _ in $(seq "${4:-1}"); do
		printf 't down %s %s;t up %s %s;' "$1" "$(at "$2" "$3")" "$1" "$(at "$2" "$3")"
	done
}

anthropic_arrived() {
	same "$(answers 'map(.is_error) | [length, unique]')" '[21,[false]]'
	same "$(received ' (down|up) ');" "$(
		clicked 1 10 11
		clicked 3 399 299
		clicked ctrl+2 0 0
		clicked 1 30 31 2
		clicked ctrl+1 40 41 3
		printf 't down %s %s;t up %s %s;' 1 "$(at 50 51)" 1 "$(at 60 61)" \
			ctrl+1 "$(at 60 61)" ctrl+1 "$(at 70 71)" 1 "$(at 70 71)" 1 "$(at 80 81)"
		clicked 5 80 81 2
		clicked ctrl+6 90 91
	)"
	same "$(received 'press [^C]')" 't press ctrl+s;t press Tab;t press Tab;t press x;t press eacute;t press minus;t press Return'
	same "$(answers '.[18].content[0].text')" X=90,Y=91
	picture '.[19].content[0].source.data' whole.png
	same "$(identify -format %wx%h whole.png)" 400x300
	picture '.[20].content[0].source.data' zoom.png
	on_display xwd -silent -root | convert xwd:- -crop "$((100 * SCALE))x$((50 * SCALE))+$((10 * SCALE))+$((20 * SCALE))" part.png
	same "$(pixel_digest zoom.png)" "$(pixel_digest part.png)"
}

@test "every action of Anthropic's older tools arrives, unscaled and scaled, and is followed by a picture" {
	for scale in 1 3; do
		start_desk $scale
		anthropic_actions | act
		anthropic_arrived
		same "$(answers 'map(.content[0].type) | del(.[18]) | unique')" '["image"]'
		ok xwitness stop --discard
	done
}

@test "so does every tool of Anthropic's toolset, where only a look gives a picture" {
	for scale in 1 3; do
		start_desk $scale
		anthropic_actions | jq -c '{type: "tool_use", id: "id\(input_line_number)", name: .action, input: del(.action)}' | act
		anthropic_arrived
		same "$(answers 'map(select(.content[0].type == "image") | .tool_use_id)')" '["id20","id21"]'
		ok xwitness stop --discard
	done
}

@test "every action of OpenAI's arrives, unscaled and scaled" {
	for scale in 1 3; do
		start_desk $scale
		jq -c . <<-'END' | act
			{"type": "computer_call", "call_id": "one", "actions": [
			  {"type": "click", "x": 10, "y": 11, "button": "left"}, {"type": "click", "x": 20, "y": 21, "button": "wheel"},
			  {"type": "click", "x": 30, "y": 31, "button": "right", "keys": ["CTRL"]},
			  {"type": "click", "x": 40, "y": 41, "button": "back"}, {"type": "click", "x": 50, "y": 51, "button": "forward", "keys": null},
			  {"type": "double_click", "x": 60, "y": 61}, {"type": "move", "x": 5, "y": 6},
			  {"type": "drag", "path": [{"x": 70, "y": 71}, [200, 200], {"x": 80, "y": 81}]},
			  {"type": "scroll", "x": 90, "y": 91, "scroll_x": 10, "scroll_y": -200}, {"type": "scroll", "x": 7, "y": 8, "scroll_x": 0, "scroll_y": 0},
			  {"type": "keypress", "keys": ["CTRL", "A"]}, {"type": "keypress", "keys": ["CMD", "ARROWUP"]},
			  {"type": "keypress", "keys": ["B"]}, {"type": "type", "text": "ß"}, {"type": "screenshot"}]}
			{"type": "computer_call", "call_id": "two", "action": {"type": "wait"}}
		END
		same "$(answers 'map([.type, .call_id, .error])')" '[["computer_call_output","one",null],["computer_call_output","two",null]]'
		same "$(received ' (down|up) ');" "$(
			clicked 1 10 11
			clicked 2 20 21
			clicked ctrl+3 30 31
			clicked 8 40 41
			clicked 9 50 51
			clicked 1 60 61 2
			printf 't down 1 %s;t up 1 %s;' "$(at 70 71)" "$(at 80 81)"
			clicked 4 90 91 2
			clicked 7 90 91
		)"
		holds "$(received move)" "t move $(at 5 6);"
		holds "$(received move)" "t move $(at 7 8)"
		holds "$(received move)" "t move $(at 200 200);"
		same "$(received 'press [^CS]')" 't press ctrl+a;t press super+Up;t press b;t press ssharp'
		picture '.[1].output.image_url' whole.png
		same "$(identify -format %wx%h whole.png)" 400x300
		ok xwitness stop --discard
	done
}

@test "a large screen is filtered down to the vendors' size, and the log has both sizes and both points" {
	ok xwitness start --screen 2560x1440 -- "$TARGET" main,0,0,2560,1440,t
	echo '{"action": "left_click", "coordinate": [728, 400]}' | xwitness act --settle-for 0.01 >answers
	picture '.[0].content[0].source.data' shown.png
	same "$(identify -format %wx%h shown.png)" 1456x819
	convert "$SESSION"/screenshots/0001-agent.png -filter Lanczos -resize '1456x819!' filtered.png
	same "$(compare -metric AE -fuzz 8% shown.png filtered.png null: 2>&1 | awk '{ print $1 < 1456 * 819 / 100 }')" 1
	same "$(logged 'map(select(.action == "agent-points"))[0].parameters')" \
		'{"shown":[[728,400]],"native":[[1280,704]],"native_size":[2560,1440],"shown_size":[1456,819]}'
	same "$(logged 'map(select(.action == "agent-picture"))[0].parameters.png_sha256')" "$(sha256 shown.png)"
	ok xwitness verify
}

@test "the picture shows what an action led to, and keys follow a click without a window manager" {
	ok xwitness start --screen 400x300 -- "$TARGET" main,-2,-2,100,100,left main,200,0,100,100,right
	xwitness act >answers <<-'END'
		{"action": "left_click", "coordinate": [250, 50]}
		{"action": "mouse_move", "coordinate": [50, 50]}
		{"action": "type", "text": "r"}
		{"action": "left_click"}
		{"action": "key", "text": "F1"}
	END
	same "$(received press)" 'right press r;left press F1'
	picture '.[4].content[0].source.data' last.png
	same "$(convert last.png -format '%[hex:p{30,35}]' info:)" FF0000
}

@test "a batch stops at its first failure, in each vendor's way" {
	start_desk 1
	jq -c . <<-'END' | act
		{"role": "assistant", "content": [{"type": "text", "text": "I will type."},
		  {"type": "tool_use", "id": "a", "name": "type", "input": {"text": "a"}},
		  {"type": "tool_use", "id": "b", "name": "left_click", "input": {"coordinate": [400, 0]}},
		  {"type": "tool_use", "id": "c", "name": "type", "input": {"text": "c"}}]}
		{"type": "computer_call", "actions": [{"type": "type", "text": "d"}, {"type": "fly"}, {"type": "type", "text": "e"}]}
		{"type": "computer_call", "action": {"type": "type", "text": "f"}, "pending_safety_checks": [{"id": "s"}]}
		{"type": "computer_call", "action": {"type": "type", "text": "g"}, "pending_safety_checks": [{"id": "s"}],
		  "acknowledged_safety_checks": [{"id": "s"}]}
	END
	same "$(answers '.[0] | map([.tool_use_id, .is_error])')" '[["a",false],["b",true],["c",true]]'
	same "$(answers '.[0][2].content[0].text')" 'Not executed: an earlier computer action in this turn failed.'
	same "$(answers '.[1:] | map([.error, .actions_done])')" '[["bad-action",1],["needs-approval",0],[null,null]]'
	same "$(received 'press|down')" 't press a;t press d;t press g'
}

@test "bad input gets an error in the protocol, sends nothing, and the next line is served" {
	start_desk 1
	{
		cat <<-'END'
			{"action": "levitate"}
			{"action": "left_click", "coordinate": "10,10"}
			{"action": "left_click", "coordinate": [10, 300]}
			{"action": "left_click", "coordinate": [-1, 0]}
			{"action": "type", "text": 7}
			{"action": "key", "text": "--file"}
			{"action": "scroll", "scroll_direction": "in", "scroll_amount": 1}
			{"action": "wait", "duration": 1e9}
			{"action": "zoom", "region": [10, 10, 5, 5]}
			{"action": "resume"}
			{"name": "type", "input": "text"}
			42
			{"action": "type", "text": "half
		END
		head -c $((16 * 1024 * 1024 + 1)) /dev/zero | tr '\0' ' '
		echo '{"action": "type", "text": "long"}'
		printf '\r\n{"action": "type", "text": "z"}\r\n'
	} | act
	same "$(answers 'map(.is_error) | [length, (.[:-1] | unique), .[-1]]')" '[15,[true],false]'
	holds "$(answers '.[2].content[0].text')" 'off-screen: 10,300 is off the screen, which is 400x300'
	holds "$(answers '.[13].content[0].text')" '16 MiB'
	same "$(received 'press|down')" 't press z'
	ok xwitness stop
	fails 1 not-running xwitness act </dev/null
	fails 100 usage xwitness act --size 0x0 </dev/null
}

@test "only the computer tool's calls are carried out, and no other block holds them up" {
	start_desk 1
	jq -c . <<-'END' | act
		{"role": "assistant", "content": [{"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
		  {"type": "compaction"}, {"type": "not-yet-invented"},
		  {"type": "tool_use", "id": "1", "name": "bash", "input": {"command": "ls"}},
		  {"type": "tool_use", "id": "2", "name": "browser", "input": {"action": "type", "text": "x"}},
		  {"type": "tool_use", "id": "3", "name": "type", "toolset_name": "browser", "input": {"text": "x"}},
		  {"type": "mcp_tool_use", "id": "4", "name": "type", "input": {"text": "x"}},
		  {"type": "tool_use", "id": "5", "name": "computer", "input": {"action": "type", "text": "a"}},
		  {"type": "tool_use", "id": "6", "name": "type", "toolset_name": "computer", "input": {"text": "b"}}]}
		[{"type": "web_search_call", "id": "w", "action": {"type": "search"}}, {"role": "user", "content": "Go on"},
		  {"type": "function_call", "call_id": "f", "name": "type", "arguments": "{}"},
		  {"type": "computer_call", "id": "item", "call_id": "7", "action": {"type": "type", "text": "c"}}]
		{"type": "tool_use", "id": "8", "name": "browser", "input": {"action": "type", "text": "x"}}
		{"role": "assistant", "content": "Done."}
		[{"type": "clik", "x": 1, "y": 1}, {"type": "type", "text": "x"}]
	END
	same "$(answers '.[0] | map([.tool_use_id, .is_error])')" '[["5",false],["6",false]]'
	same "$(answers '.[1] | map([.call_id, .error])')" '[["7",null]]'
	same "$(answers '[.[2].type, .[2].tool_use_id, .[3]]')" '["passed_over",null,[]]'
	same "$(answers '.[4] | map(.error)')" '["bad-action","not-executed"]'
	same "$(logged 'map(select(.action == "type") | .call_id)')" '["5","5","6","6","7","7"]'
	same "$(logged 'map(select(.action == "screenshot") | .call_id)')" '["5","7",null,null]'
	same "$(received 'press|down')" 't press a;t press b;t press c'
}

@test "a parameter of another action is an error, for both vendors" {
	start_desk 1
	act <<-'END'
		{"action": "type", "text": "x", "coordinate": [5, 5]}
		{"action": "left_click", "coordinate": [5, 5], "scroll_direction": "down"}
		{"action": "left_click", "start_coordinate": [1, 1], "coordinate": [5, 5]}
		{"action": "key", "text": "x", "duration": 1}
		{"action": "left_mouse_down", "coordinate": [5, 5]}
		{"name": "type", "input": {"action": "key", "text": "x"}}
		{"type": "click", "x": 5, "y": 5, "scroll_y": 100}
		{"type": "type", "text": "x", "x": 5, "y": 5}
	END
	same "$(answers 'map(.message // .content[0].text | split(":")[0]) | [length, unique]')" '[8,["bad-action"]]'
	same "$(received 'press|down')" ''
}

@test "while a person has control, the model gets no picture and leaves no entry" {
	start_desk 3
	mkfifo calls
	act <calls 3>&- &
	local server=$! calls before
	exec {calls}>calls
	echo '{"action": "cursor_position"}' >&$calls
	await text answers X=
	ok xwitness takeover
	before=$(sha256 "$LOG")
	printf '%s\n' '{"action": "left_click", "coordinate": [5, 5]}' '{"action": "screenshot"}' '{"type": "screenshot"}' >&$calls
	await text answers computer_call_output
	same "$(answers '.[1:] | map(.message // .content[0].text | split(":")[0])')" '["taken-over","taken-over","taken-over"]'
	same "$(answers '.[3].output.image_url') $(sha256 "$LOG")" "null $before"
	exec {calls}>&-
	wait $server
}
