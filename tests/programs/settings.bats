#!/usr/bin/env bats
# The host's settings that a guest is shown. The made-up hosts are mounts that only the test sees.

source "$BATS_TEST_DIRNAME/helpers.bash"

# on_host 'SET-UP' COMMAND...: with a copy of /etc, and empty folders of /var, /opt, /usr/local and /dev/shm.
on_host() {
	cp -RP /etc etc 2>/dev/null || true
	unshare "${AS_OURSELVES[@]}" --mount bash -ec "
		mount --bind etc /etc
		for folder in /var/lib /opt /usr/local /dev/shm; do mount -t tmpfs -o mode=755 made-up \$folder; done
		umask 022
		mkdir -p /var/lib/dpkg/info /usr/local/{bin,share}
		$(declare -f file package)
		$1
		exec setpriv --inh-caps=-all --ambient-caps=-all \"\$@\"" bash "${@:2}"
}

# file PATH [TEXT]
file() {
	install -D -m 644 /dev/stdin "$1" <<<"${2:-plain}"
}

# package NAME SECTION [PATH]: it has /etc/NAME/conf, and that path.
package() {
	file "/etc/$1/conf" 'password = as-shipped'
	printf 'Package: %s\nSection: %s\nConffiles:\n /etc/%s/conf %s\n\n' "$1" "$2" "$1" \
		"$(md5sum <"/etc/$1/conf" | cut -c -32)" >>/var/lib/dpkg/status
	printf '%s\n' /. "/etc/$1" "/etc/$1/conf" "${3:-}" >"/var/lib/dpkg/info/$1.list"
}

# readable 'SET-UP' PATH...: those that the guest can read.
readable() {
	on_host "$1" xwitness run --isolated --session default sh -c 'for path; do [ ! -r "$path" ] || echo "$path"; done' sh "${@:2}" |
		paste -sd ' '
}

@test "the guest has this host's settings for programs, and none of its accounts or services" {
	start_script 'cat /etc/ImageMagick-*/policy.xml /etc/os-release >/dev/null && echo read >result
		ls -d /etc/shadow /etc/ssh /etc/apt /etc/hostname /etc/ssl/private /etc/pam.d /var/lib/dpkg >hidden'
	same "$(cat "$RUNTIME/result" "$RUNTIME/hidden")" read
	same "$(recorded '.provenance.host_settings.shown | any(startswith("/etc/ImageMagick-"))')" true
}

@test "a program's package is shown; a service's, and what nobody owns, are not" {
	same "$(readable 'package painter graphics; package mailer mail; package agent utils /lib/systemd/system/agent.service
		file /etc/stray/conf' /etc/{painter,mailer,agent,stray}/conf)" /etc/painter/conf
}

@test "a file that is private, or was given a credential, is withheld and listed" {
	same "$(readable 'package painter graphics; package editor editors
		file /etc/painter/local "colour = red"; file /etc/painter/account "api_key: 12345"
		file /etc/painter/site.key; file /etc/painter/own; chmod 600 /etc/painter/own
		file /etc/editor/conf "password = changed"' /etc/painter/{conf,local,account,site.key,own} /etc/editor/conf)" \
		'/etc/painter/conf /etc/painter/local'
	same "$(recorded '.provenance.host_settings.withheld | map(select(test("painter|editor"))) | join(" ")')" \
		'/etc/editor/conf /etc/painter/account /etc/painter/own /etc/painter/site.key'
}

@test "what /usr links to is shown, without its neighbours" {
	same "$(readable 'file /var/lib/speller/words; file /var/lib/speller/other
		mkdir /usr/local/share/speller; ln -s /var/lib/speller/words /etc/ssh/ssh_config /usr/local/share/speller' \
		/usr/local/share/speller/{words,ssh_config} /var/lib/speller/other)" /usr/local/share/speller/words
}

@test "the guest has the host's time zone, by name" {
	run -0 on_host 'ln -sf /usr/share/zoneinfo/Asia/Tokyo /etc/localtime' xwitness run --isolated sh -c 'date +%Z; readlink /etc/localtime'
	same "$output" $'JST\n/usr/share/zoneinfo/Asia/Tokyo'
}

@test "a program in /opt has its own folder, and not its neighbour's" {
	run -0 on_host 'file /opt/app/data/text own; file /opt/other/text
		file /opt/app/bin/app "#!/bin/sh
			cat /opt/app/data/text; ls /opt"
		chmod 755 /opt/app/bin/app; ln -s /opt/app/bin/app /usr/local/bin' xwitness run --isolated /usr/local/bin/app
	same "$output" $'own\napp'
}

@test "a snap is refused, with the reason (a stand-in for Ubuntu's launcher)" {
	install -m 755 /dev/stdin browser <<<$'#!/bin/sh\nexec /snap/bin/firefox "$@"'
	fails 100 no-program xwitness start -- ./browser
	says 'is a snap, which needs its own sandbox'
}

@test "the loader's cache is there even if it is a link to a place that the guest lacks" {
	same "$(readable 'mv /etc/ld.so.cache /dev/shm/cache; ln -s /dev/shm/cache /etc/ld.so.cache' /etc/ld.so.cache)" /etc/ld.so.cache
}

@test "a game is found by name, and a version manager's shim has its manager" {
	run -0 on_host 'file /usr/local/games/game "#!/bin/sh
			echo played"; chmod 755 /usr/local/games/game' xwitness run --isolated game
	same "$output" played
	file "$HOME/.pyenv/libexec/text" managed
	install -D -m 755 /dev/stdin "$HOME/.pyenv/shims/tool" <<<$'#!/bin/sh\ncat '"$HOME/.pyenv/libexec/text"
	same "$(xwitness run --isolated "$HOME/.pyenv/shims/tool")" managed
}

# A survey is kept only once what it saw has stood for two seconds, which is what the loop waits for.
@test "a kept survey is not used once a file has been given a credential" {
	mkdir records
	run -0 on_host 'package painter graphics; file /etc/painter/local "colour = red"' bash -ec '
		until "$0" records >first && [ -s /dev/shm/xwitness-$(id -u)-settings ]; do :; done
		strace -o calls -e trace=openat "$0" records >second
		echo "password = hunter2" >/etc/painter/local
		"$0" records >third' "$LIBEXEC/host-settings"
	cmp first second
	run -1 grep /etc/painter calls
	same "$(jq -c '.withheld | map(select(test("painter")))' first third | paste -sd ' ')" '[] ["/etc/painter/local"]'
}
