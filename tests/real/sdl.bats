#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

start_game() {
	swatch square.png red 40x40
	ok xwitness start --put "$BATS_TEST_DIRNAME/sdl/game.py" -- python3 game.py
	ok xwitness wait --image square.png
}

# ends_with TRAIL: the places that the game says its square has been.
ends_with() {
	ok xwitness key Escape
	ok xwitness wait --exit
	same "$(xwitness get trail)" "$1"
}

@test "SDL: a game's window is the main one, and takes keys and a click" {
	start_game
	is '[.window_kind, .window_title, .x, .y]' '["main","Game",20,20]'
	ok xwitness key Right Down
	ok xwitness wait --image square.png --region 40,40,40,40
	ok xwitness mouse click 200 100
	ok xwitness wait --image square.png --region 180,80,40,40
	ends_with '60,20 60,60 200,100'
}

@test "SDL: a key that is pressed again is not taken for auto-repeat" {
	start_game
	ok xwitness key Right Right Down Right
	ends_with '60,20 100,20 100,60 140,60'
}

@test "SDL: a program that polls sees every key, letter and click" {
	ok xwitness start --put "$BATS_TEST_DIRNAME/sdl/poller.py" -- python3 poller.py
	ok xwitness key space space
	ok xwitness mouse click 20 20
	ok xwitness mouse click 60 20
	ok xwitness type 'aab bba'
	same "$(<"$RUNTIME/seen")" 'space space button button a a b space b b a '
}

@test "SDL: so does one that cannot confirm its input" {
	ok xwitness start --env SDL_VIDEO_X11_NET_WM_PING=0 --put "$BATS_TEST_DIRNAME/sdl/poller.py" -- python3 poller.py
	ok xwitness type 'aab bba'
	is .delivery sent
	ok xwitness mouse click 20 20
	ok xwitness wait --file seen --text button --timeout 5
	same "$(<"$RUNTIME/seen")" 'a a b space b b a button '
}
