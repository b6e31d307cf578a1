#!/usr/bin/env bats
# What the guest can see, judged by what it reports and by what the kernel shows of it.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "the guest sees nothing of the caller's home, or of any session's records" {
	echo secret >"$HOME/file"
	chmod 755 "$HOME"
	ok xwitness start --session other -- "$TARGET"
	start_script "ls / >top; ls /session >session; cat $HOME/file >stolen
		find / /proc/*/root/ /proc/*/cwd/.. -name proc -prune -o -name usr -prune -o \
			\\( -name run.json -o -name '*.jsonl' -o -name file -o -name guest.log \\) -print >found"
	same "$(cat "$RUNTIME/stolen" "$RUNTIME/found")" ''
	same "$(grep -vxE 'bin|sbin|lib|lib64|gnu|nix' "$RUNTIME/top" | paste -sd ' ')" 'dev etc proc session tmp usr var'
	same "$(paste -sd ' ' "$RUNTIME/session")" 'Xauthority guest-init runtime'
}

@test "the guest's environment is rebuilt, and no process in it has the caller's" {
	CALLER_SECRET=hunter2 start_script 'env >environment; cat /proc/*/environ /proc/*/cmdline >all' --env GIVEN=yes
	same "$(cut -d = -f 1 "$RUNTIME/environment" | sort | paste -sd ' ')" \
		"DBUS_SESSION_BUS_ADDRESS DISPLAY ELECTRON_DISABLE_SANDBOX GIVEN GSETTINGS_BACKEND HOME LANG LOGNAME NO_AT_BRIDGE PATH PWD \
QTWEBENGINE_DISABLE_SANDBOX SDL_AUDIODRIVER SHELL USER WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS XAUTHORITY"
	grep -qx HOME=/session/runtime/home "$RUNTIME/environment"
	grep -qa GIVEN=yes "$RUNTIME/all"
	run -1 grep -a hunter2 "$RUNTIME/all"
}

@test "the guest cannot reach a port that its caller can" {
	cat >scenario <<-'END'
		set -e
		socat -d -d -u TCP-LISTEN:4567,bind=127.0.0.1,fork OPEN:heard,creat,append 2>listener &
		await text listener listening
		xwitness start -- sh -c 'echo guest | socat -u - TCP:127.0.0.1:4567; cat /proc/net/dev' >/dev/null 2>&1 || true
		echo caller | socat -u - TCP:127.0.0.1:4567
		await text heard caller
	END
	private bash scenario
	same "$(cat heard)" caller
	holds "$(xwitness log)" 'Connection refused'
	same "$(xwitness log | grep -cE '^ *[a-z0-9]+: +[0-9]')" 1
}

@test "only the runtime and scratch space can be written" {
	start_script 'for place in / /usr /etc /session /session/runtime /tmp /dev/shm '"$FIXTURES"'; do
			touch $place/new 2>/dev/null && echo $place
		done >writable
		find /proc/sys /proc/sysrq-trigger -writable >>writable 2>/dev/null'
	same "$(paste -sd ' ' "$RUNTIME/writable")" '/session/runtime /tmp /dev/shm'
}

@test "the guest has three descriptors, and cannot take guest-init's" {
	start_script 'ls /proc/self/fd >own; ls -l /proc/1/fd/ >init 2>&1; kill -KILL 1'
	same "$(paste -sd ' ' "$RUNTIME/own")" '0 1 2 3' # the last is ls's own
	holds "$(cat "$RUNTIME/init")" 'Permission denied'
}

@test "a variable for the guest does not get into guest-init" {
	ok xwitness start --env LD_PRELOAD=/no/such.so -- "$TARGET"
	same "$(xwitness log | grep -c such.so)" 1
}

@test "the filter refuses what the kernel would otherwise consider" {
	try-calls >outside
	start_script "$FIXTURES/try-calls >inside"
	same "$(paste -sd ' ' "$RUNTIME/inside")" \
		'unshare EPERM clone-user EPERM clone3 ENOSYS setns EPERM ptrace EPERM process_vm_readv EPERM keyctl EPERM tiocsti EPERM packet-socket EAFNOSUPPORT unix-socket ok'
	same "$(grep -Fxf outside "$RUNTIME/inside")" 'unix-socket ok'
}

@test "the record of both sandboxes is what the kernel shows" {
	start_target
	local keeper pair process expected_uid=65534
	keeper=$(field .supervisor_pid)
	[ "$(id -u)" = 0 ] || expected_uid=$(id -u)
	for pair in target:sandbox Xvfb:x_sandbox; do
		process=$(member "$keeper" "${pair%:*}")
		same "$(awk '/^(Uid|CapEff|CapBnd|NoNewPrivs|Seccomp):/ { print $2 }' "/proc/$process/status" | paste -sd ' ')" \
			"$expected_uid 0000000000000000 0000000000000000 1 2"
		same "$(recorded ".provenance.${pair#*:} | [.host_uid, .seccomp_filter, .interfaces, (.own_namespaces | length)]")" \
			"[$expected_uid,true,[\"lo\"],7]"
		same "$(recorded ".provenance.${pair#*:}.mounts | keys[]")" "$(cut -d ' ' -f 5 "/proc/$process/mountinfo" | sort -u)"
	done
	run -1 grep -E 'runtime|/session/' <(grep -v -e /session/X "/proc/$(member "$keeper" Xvfb)/mountinfo")
}

@test "sandbox-probe refuses a process that is not confined" {
	fails 1 unconfined "$LIBEXEC/sandbox-probe" $$
	says 'it has no net namespace of its own'
	says 'it can write to /proc'
}

# refused_with_bwrap CAUSE: with the script on standard input as bwrap, the guest never runs.
refused_with_bwrap() {
	mkdir -m 755 bin
	install -m 755 /dev/stdin bin/bwrap
	PATH=$PWD/bin:$PATH fails 1 unconfined xwitness start -- touch ran
	says "$1"
	[ ! -e "$RUNTIME/ran" ]
}

@test "if the X server can see the session's processes, the guest never runs" {
	# A stand-in for a broken bwrap: it leaves the server in the session's pid namespace.
	refused_with_bwrap 'no pid namespace of its own' <<-'END'
		#!/bin/bash
		[[ $* = *guest-init* ]] || shift
		exec /usr/bin/bwrap "$@"
	END
}

@test "a sandbox has no hold on its caller's terminal" {
	local user=
	[ "$(id -u)" != 0 ] || user='--user 65534:65534'
	run -0 script -qec "sh -c ': </dev/tty && echo outside'; $LIBEXEC/sandbox $user head -c0 /dev/tty 2>&1 | cat" /dev/null
	holds "$output" outside
	holds "$output" 'No such device or address'
}

@test "if the sandbox lacks its filter, the guest never runs" {
	# A stand-in for a broken bwrap: it drops the guest's --seccomp.
	refused_with_bwrap 'no seccomp filter' <<-'END'
		#!/bin/bash
		words=("$@")
		for i in "${!words[@]}"; do
			[[ ${words[i]} = --seccomp && $* = *guest-init* ]] && unset 'words[i]' 'words[i+1]'
		done
		exec /usr/bin/bwrap "${words[@]}"
	END
}

@test "--ro shows a path, read-only, even below a private folder" {
	mkdir -m 755 "$HOME/data"
	install -m 666 /dev/null "$HOME/data/file"
	echo shared >"$HOME/data/file"
	start_script "cat $HOME/data/file >seen; echo changed >$HOME/data/file; ls $HOME >beside" --ro "$HOME/data"
	same "$(cat "$RUNTIME/seen" "$HOME/data/file" "$RUNTIME/beside" | paste -sd ' ')" 'shared shared data'
}

@test "a program outside the system's trees is mounted by itself" {
	printf '#!/bin/sh\nls %s\n' "$HOME" >"$HOME/program"
	chmod 755 "$HOME/program"
	touch "$HOME/neighbour"
	fails 1 program-exited xwitness start -- "$HOME/program"
	is .log_tail program
}

@test "--ro refuses what would show the records, or replace the sandbox's own places" {
	local path
	mkdir -p "$XWITNESS_ROOT/inside"
	for path in "$PWD" "$XWITNESS_ROOT/inside" / /proc /dev/shm /tmp /etc; do
		fails 100 bad-mount xwitness start --ro "$path" -- "$TARGET"
	done
	fails 100 bad-file xwitness start --ro missing -- "$TARGET"
	[ ! -e "$SESSION" ]
}

@test "with a decoy server on :0, no input or capture reaches it" {
	cat >scenario <<-'END'
		set -e
		mkdir decoy
		(cd decoy && exec target main,0,0,640,480,decoy) &
		xwait >/dev/null
		xwitness start -- target main,0,0,300,200,real
		xwitness type real
		xwitness mouse click 10 10
		xwitness screenshot --root >root.json
		xwitness windows >windows.json
		xwitness type ''
		# The decoy stays reachable by its abstract and its file socket, and needs no cookie.
		server=$(pgrep -xn Xvfb)
		kill -STOP "$(pgrep -f '^s6-svscan')"
		kill -KILL "$server"
		await exit "$server"
		for command in 'type lost' 'mouse click 10 10' screenshot 'wait --timeout 1' windows; do
			xwitness $command 2>/dev/null | jq -r .error >>errors
		done
		kill -CONT "$(pgrep -f '^s6-svscan')"
		xwitness stop
		xwitness type lost 2>/dev/null | jq -r .error >>errors
		xinput-send type control
	END
	private with-xvfb '-ac -screen 0 640x480x24' bash scenario
	same "$(cat "$RUNTIME/text") $(grep -c 'down 1 10,10' "$RUNTIME/events")" 'real 1'
	same "$(jq -c '[.width, .height]' root.json) $(jq -c '[.windows[].window_title]' windows.json)" '[1280,1024] ["real"]'
	same "$(paste -sd ' ' errors)" 'no-display no-display no-display no-display no-display not-running'
	same "$(cat decoy/text)" control
	run -1 grep -E ' (move|down) ' decoy/events
}

# bats test_tags=root
@test "root's guest runs as --user, who owns the runtime and no record" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	echo text >file
	ok xwitness start --user 34567:34568 --put file -- "$TARGET"
	same "$(ps -o uid=,gid= -p "$(member "$(field .supervisor_pid)" target)" | xargs)" '34567 34568'
	same "$(stat -c %u "$RUNTIME" "$RUNTIME/file" "$RUNTIME/text" | sort -u)" 34567
	same "$(find "$SESSION" -path "$RUNTIME" -prune -o ! -user 0 -print)" ''
	fails 100 usage xwitness start --session other --user root -- "$TARGET"
	run -100 "$LIBEXEC/sandbox" true
	holds "$output" 'does not run as root'
}

# bats test_tags=root
@test "another user's session is not used or deleted" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	fails 1 program-exited xwitness start -- true
	chown -R 34567 "$SESSION"
	fails 1 not-a-session xwitness stop --discard
	says 'another user'
	ok xwitness verify
}

@test "what is copied into a sandbox's root is read-only, and is never put behind a link" {
	local user=
	[ "$(id -u)" != 0 ] || user=--keep-root
	mkdir open open/outside
	mkdir -m 755 folder
	ln -s "$PWD/open/outside" folder/link
	install -m 644 /dev/stdin folder/file <<<'text'
	# shellcheck disable=SC2086
	run -1 "$LIBEXEC/sandbox" $user --root "$PWD"/open/one --copy "$PWD/folder" /a sh -c 'cat /a/file; echo >/a/file || exit 1'
	holds "$output" text
	holds "$output" 'Read-only file system'
	same "$(cat open/one/a/file)" text
	# shellcheck disable=SC2086
	"$LIBEXEC/sandbox" $user --root "$PWD"/open/two --copy "$PWD/folder" /a --copy "$PWD/folder/file" /a/link/planted true || true
	[ -L open/two/a/link ]
	same "$(ls open/outside)" ''
}
