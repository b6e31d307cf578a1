#!/usr/bin/env bats
# What each tool gives up, and audit.

source "$BATS_TEST_DIRNAME/helpers.bash"

# tampering CALL:HOW COMMAND...: that system call does not do what it should, in any process.
tampering() {
	strace -f -qq -o /dev/null -e "trace=${1%%:*}" -e "inject=$1" "${@:2}"
}

@test "a confined program can do what it declared, in its one folder, and nothing else" {
	mkdir allowed other
	touch allowed/file other/file
	same "$(try-confined)" 'read-inside read-outside write-inside write-outside chmod-outside delete-outside socket signal new-code exec'
	same "$(try-confined read)" 'read-inside '
	same "$(try-confined read write)" 'read-inside write-inside '
	same "$(try-confined read thread)" 'read-inside move-self '
	# The filter is a second wall.
	same "$(tampering landlock_create_ruleset:error=ENOSYS try-confined read)" 'read-inside read-outside '
}

@test "every tool is confined before it reads a socket, a log or a file of the guest's" {
	start_target
	swatch red.png red 4x4
	cat >commands <<-'END'
		set -e
		xwitness key F1 --screenshot
		xwitness windows
		xwitness wait --image red.png
		xwitness clipboard get || true
		xwitness put red.png
		xwitness get red.png
		xwitness wait --file red.png --text PNG
		xwitness wait --log nothing --timeout 0 || true
		xwitness exec true
		xwitness log
		xwitness verify
	END
	strace -ff -qq -z -y -o calls -e trace=execve,seccomp,landlock_restrict_self,recvfrom,recvmsg,read,pread64 \
		sh commands >/dev/null 2>&1 </dev/null
	awk '/^execve/ { split($0, part, "\""); name = part[2]; sub(".*/", "", name); walls = 0 }
		/^(seccomp|landlock_restrict_self)/ { walls++ }
		/^(recv|p?read)[a-z0-9]*\([0-9]+<(socket:|[^>]*(jsonl|guest\.log|runtime\/))/ { print name, walls }' calls.* | sort -u >found
	same "$(paste -sd , found)" 'guest-exec 2,guest-file 2,guest-wait 2,recordctl 2,xinput-send 2,xselection 2,xshot 2,xwait 2,xwindows 2,xwitness 2'
}

@test "a tool whose confinement fails, or has no effect, does nothing" {
	start_target
	fails 111 system tampering seccomp:error=EINVAL xwitness windows
	fails 111 unconfined tampering seccomp:retval=0 xwitness windows
	fails 111 system tampering landlock_restrict_self:error=E2BIG xwitness windows
	fails 111 unconfined tampering landlock_restrict_self:retval=0 xwitness windows
	run -111 tampering seccomp:retval=0 xwitness key a
	same "$(received)" ''
}

# bats test_tags=root
@test "a tool that cannot drop root's capabilities does nothing" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	fails 111 unconfined tampering capset:retval=0 xshot digest /dev/null
}

@test "without Landlock a session works, and doctor and the record say so" {
	ok xwitness doctor
	is '.checks[] | select(.check == "landlock") | .detail[:8]' 'version '
	ok tampering landlock_create_ruleset:error=ENOSYS xwitness doctor
	is '.checks[] | select(.check == "landlock") | .detail[:6]' absent
	run -0 tampering landlock_create_ruleset:error=ENOSYS xwitness run --isolated --session default true
	same "$(recorded .provenance.landlock_abi)" 0
}

@test "the tools reach a display over TCP, by its cookie" {
	private with-xvfb '-listen tcp -nolisten unix -nolisten local' env DISPLAY=localhost:0 xinput-send key --root a >result
	same "$(pick .delivery <result)" sent
}

@test "audit lists every process as the kernel shows it, and passes a sound session" {
	start_script true --wm --a11y --forward 81
	ok xwitness clipboard set text
	xwitness type --delay-ms 60000 ab >/dev/null 2>&1 3>&- &
	await text "$RUNTIME/text" a
	ok xwitness audit
	kill $!
	local missing
	missing=$(comm -23 <(family "$(recorded .supervisor_pid)" | xargs ps -o stat=,pid= -p | awk '!/^Z/ { print $2 }' | sort) <(field '.processes[].pid' | sort))
	same "$missing" ''
	is '[.processes[] | select(.role == "tool") | .program] | unique' '["guest-log","port-relay","recordctl","xinput-send","xmaximize","xselection"]'
	is '[.processes[] | select(.role == "service") | .program] | unique' '["Xvfb","a11y-signpost","at-spi2-registryd","bwrap","dbus-daemon","openbox","xa11y"]'
	is '.processes[] | select(.executable // "" | endswith("/target")) | [.role, .host_uid > 0, .interfaces, .mounts["/usr"][:2], .limits.processes, (.descriptors | length > 3)]' \
		'["guest",true,["lo"],"ro",2048,true]'
	ok xwitness stop
	fails 1 not-running xwitness audit
}

# intrude PID NAMESPACE... : a process of ours in the session's user namespace and in those of PID.
intrude() {
	local options=() name
	for name in "${@:2}"; do options+=("--$name=/proc/$1/ns/${name/mount/mnt}"); done
	nsenter --preserve-credentials --user="/proc/$(recorded .namespace_pid)/ns/user" "${options[@]}" \
		sh -c 'echo in; exec tail -f /dev/null' >"entered-$1" 3>&- &
	SERVERS+=($!)
	await text "entered-$1" in
}

@test "audit names a stranger, and an unconfined process in the sandbox" {
	start_target
	intrude "$(recorded .namespace_pid)" mount net
	fails 1 unconfined xwitness audit
	is '[.processes[] | select(.departures != []) | .role]' '["stranger"]'
	intrude "$(member "$(recorded .supervisor_pid)" target)" pid mount
	fails 1 unconfined xwitness audit
	output=$(field '[.processes[] | select(.role == "guest") | .departures[]] | join(";")')
	holds "$output" 'it has no seccomp filter'
	holds "$output" 'its descriptor 1 leads outside'
	holds "$output" 'without its limit of file_bytes'
}

# bats test_tags=root
@test "audit names a mount that was added to a sandbox" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	start_target
	nsenter --target "$(member "$(recorded .supervisor_pid)" Xvfb)" --mount mount --no-canonicalize -n -t tmpfs added /dev/shm
	fails 1 unconfined xwitness audit
	says 'its mounts are not those that were recorded'
}
