#!/usr/bin/env bats
# netns-setup, rfc868d, the shims and host-provenance, each by itself.

source "$BATS_TEST_DIRNAME/genera.bash"

SHIMS=$TEST_STAGE/prefix/lib/xwitness
ETHERNET=(--ethernet eth0 192.0.2.1/24 --mac 02:00:00:00:00:01)

@test "the shims export nothing else" {
	same "$(nm -D --defined-only -j "$SHIMS/genera-ifconfig.so")" system
	same "$(nm -D --defined-only -j "$SHIMS/genera-x11.so" | LC_ALL=C sort | paste -sd ' ')" \
		'XCloseDisplay XGrabServer XOpenDisplay XSetModifierMapping XUngrabServer write'
}

@test "a preload is in the program, and not in its children" {
	echo '{"preload": ["genera-ifconfig.so"]}' >profile.json
	fails 1 program-exited xwitness start --profile profile.json --env ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 \
		-- sh -c 'grep -l genera-ifconfig /proc/$$/maps /proc/self/maps; echo $0'
	is .log_tail $'/proc/2/maps\nsh'
}

@test "netns-setup reports what ip sees, with whichever driver" {
	local driver
	for driver in '' veth; do
		run -0 unprivileged netns-setup "${ETHERNET[@]}" ${driver:+--driver nonesuch --driver $driver} --report-fd 1 \
			sh -c 'ip -j -d address show eth0; ip -j route; ip -j link'
		same "$(jq -c '.interfaces.eth0 | [.driver, .mac, .addresses[0]]' <<<"${lines[0]}")" \
			"$(jq -c '.[0] | [.linkinfo.info_kind, .address, (.addr_info[] | "\(.local)/\(.prefixlen)")]' <<<"${lines[1]}")"
		[[ $(jq -r .interfaces.eth0.driver <<<"${lines[0]}") =~ ^(${driver:-dummy|ifb|veth})$ ]]
		same "$(jq -c '[.routes, .default_route, .ipv6, .interfaces.eth0.running]' <<<"${lines[0]}")" '[["192.0.2.0/24 dev eth0"],false,false,true]'
		same "$(jq -c 'map(.dst)' <<<"${lines[2]}") $(jq -r '.[1].ifname' <<<"${lines[3]}")" '["192.0.2.0/24"] eth0'
	done
	run -111 unprivileged netns-setup "${ETHERNET[@]}" --driver nonesuch true
	run -100 unprivileged netns-setup --ethernet eth0 192.0.2.1/0 true
}

@test "netns-setup leaves only the capabilities that are asked for, and no user namespaces" {
	run -0 unprivileged netns-setup sh -c 'grep -E "^Cap(Prm|Bnd)" /proc/self/status; ip link set lo down; unshare -U true; true'
	same "$(grep -c 0000000000000000 <<<"$output") $(grep -c 'not permitted' <<<"$output") $(grep -c 'No space' <<<"$output")" '2 1 1'
	unprivileged netns-setup --keep cap_net_admin ip link set lo down
}

@test "sandbox takes --in-network only from netns-setup" {
	run -100 "$LIBEXEC/sandbox" --in-network --net-admin true
	holds "$output" 'only for the namespaces that netns-setup makes'
}

# bats test_tags=root
@test "netns-setup refuses to give a namespace to root" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	run -100 netns-setup true
}

@test "a guest with a network has CAP_NET_ADMIN there, and nothing more" {
	need_tun
	jq '{network}' "$GENERA_PROFILE" >profile.json
	start_script 'ip link set tun0 mtu 1400; echo $? >facts; unshare -U true; echo $? >>facts; mount -o remount,rw /usr; echo $? >>facts
		grep -E "^Cap(Prm|Bnd)" /proc/self/status >>facts; find /proc/sys -writable >>facts' --profile profile.json
	same "$(xargs <"$RUNTIME/facts")" '0 1 32 CapPrm: 0000000000001000 CapBnd: 0000000000000000'
}

@test "rfc868d gives up at its deadline, and refuses bad arguments" {
	local network=(unprivileged netns-setup "${ETHERNET[@]}" --keep cap_net_raw --keep cap_net_bind_service)
	fails 1 timeout "${network[@]}" rfc868d --timeout 0.1 eth0 192.0.2.1/24 02:00:00:00:00:25
	fails 111 system "${network[@]}" rfc868d missing0 192.0.2.1/24 02:00:00:00:00:25
	fails 100 usage rfc868d eth0 192.0.2.1 02:00:00:00:00:25
	run -1 grep -E 'libX|xcb' <(ldd "$(command -v rfc868d)")
}

@test "host-provenance reports Guix where there is one (a stand-in guix)" {
	mkdir bin
	printf '#!/bin/sh\necho %s\n' "'[{\"name\": \"guix\", \"commit\": \"abc\"}]'" >bin/guix
	chmod 755 bin/guix
	GUIX_ENVIRONMENT=/gnu/store/profile ok env PATH="$PWD/bin" "$LIBEXEC/host-provenance" /usr/bin/Xvfb
	is '[.guix.channels[0].commit, .guix.environment, .packages]' '["abc","/gnu/store/profile",null]'
}

@test "a profile whose parts disagree is refused" {
	local change
	for change in 'del(.network.tap)' '.inputs.vlm.from = "world"' 'del(.inputs.vlm.member)' '.inputs.vlm.path = "x"' \
		'.shutdown.facts.status = true' '.shutdown.facts.saved = "yes"' '.network.tap.address = "10.0.0.1"' '.etc.passwd = ""'; do
		jq "$change" "$GENERA_PROFILE" >profile.json
		fails 100 bad-profile xwitness start --profile profile.json
		says ', line '
	done
}
