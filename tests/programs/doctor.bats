#!/usr/bin/env bats
# doctor, and the command line in general.

source "$BATS_TEST_DIRNAME/helpers.bash"

# restricted SCRIPT: doctor, in a user and mount namespace that the script has spoiled.
restricted() {
	unshare --map-user=1234 --map-group=1234 --keep-caps --mount \
		sh -ec "$1; exec setpriv --inh-caps=-all --ambient-caps=-all xwitness doctor"
}

@test "doctor runs a real sandbox, and leaves nothing" {
	ok strace -f -z -o calls -e trace=execve xwitness doctor --profile xterm
	is '[.ok, (.checks | all(.ok)), .checks[-1].check]' '[true,true,"session"]'
	grep -q 'execve("/session/guest-init' calls
	same "$(ls -A "$XWITNESS_ROOT")$(mentions "$XWITNESS_ROOT")" ''
}

@test "doctor and start name the package of a missing program" {
	mkdir bin
	ln -s /usr/bin/{cat,grep,bwrap,s6-*} bin
	fails 1 not-ready env PATH="$PWD/bin" "$(command -v xwitness)" doctor
	says 'sudo apt-get install xvfb'
	is '.checks | map(select(.ok | not).check)' '["xvfb"]'
	fails 111 missing-dependency env PATH="$PWD/bin" "$(command -v xwitness)" start -- "$TARGET"
	[ ! -e "$SESSION" ]
}

@test "doctor refuses a bubblewrap that is too old (a stand-in that says so)" {
	mkdir bin
	printf '#!/bin/sh\necho bubblewrap 0.6.1\n' >bin/bwrap
	chmod 755 bin/bwrap
	PATH=$PWD/bin:$PATH fails 1 not-ready xwitness doctor
	says '0.8 or later'
}

@test "doctor says how to turn user namespaces on" {
	fails 1 not-ready restricted 'echo 0 >/proc/sys/user/max_user_namespaces'
	says 'sudo sysctl user.max_user_namespaces='
	same "$(ls -A "$XWITNESS_ROOT")" ''
}

@test "doctor gives the AppArmor rule, after a container's own fix (a stand-in setting, with a real refusal)" {
	container=docker fails 1 not-ready restricted \
		'mount -t tmpfs stand-in /proc/sys/kernel; echo 1 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns'
	[[ $stderr = *seccomp=unconfined*"$LIBEXEC/session-ns"*apparmor_parser* ]]
}

@test "netns-setup gives the same advice as doctor" {
	run -111 --separate-stderr unshare --map-user=1234 --map-group=1234 --keep-caps \
		sh -ec 'echo 0 >/proc/sys/user/max_user_namespaces; exec netns-setup true'
	says 'sudo sysctl user.max_user_namespaces='
}

@test "under unshare -Ur, doctor and start explain the single mapped user" {
	fails 1 not-ready unshare --map-root-user xwitness doctor
	says 'maps a single user'
	fails 111 system unshare --map-root-user xwitness start -- "$TARGET"
	says 'maps a single user'
}

@test "doctor checks a profile's inputs against their pins" {
	echo data >data
	echo "{\"program\": [\"xterm\"], \"inputs\": {\"a\": {\"sha256\": \"$(sha256 <<<other)\"}}}" >profile.json
	fails 1 not-ready xwitness doctor --profile profile.json --input a=data
	says "$(sha256 data)"
}

@test "every program and command has --help, --version and a manual page" {
	local program name verb
	for program in "$TEST_STAGE"/prefix/bin/* "$LIBEXEC"/*; do
		[[ -f $program && $program != *.so ]] || continue
		name=${program##*/}
		holds "$("$program" --help | tr '\n' ' ')" "usage: ${name/#script-/xwitness } "
		holds "$("$program" --version)" "$name "
		grep -q "^\.Nm ${program##*/}$" "$TEST_STAGE"/prefix/share/man/man[18]/"${program##*/}".[18]
	done
	for verb in $(xwitness --help | awk '/^  [a-z]/ { print $1 }'); do
		holds "$(xwitness "$verb" --help)" "usage: xwitness $verb"
		grep -qE "^\.It Cm $verb( |$)" "$TEST_STAGE/prefix/share/man/man1/xwitness.1"
	done
	[ -n "$verb" ]
}

@test "bad usage gets one line, and a suggestion" {
	fails 100 usage xwitness
	fails 100 usage xwitness strat
	says 'did you mean start?'
	fails 100 usage xwitness start --profle xterm
	says 'did you mean --profile?'
	fails 100 usage xwitness start
	fails 100 usage xwitness start --timeout
	fails 100 usage xwitness start --timeout soon xterm
	fails 100 usage xwitness start --fresh=yes xterm
	fails 100 usage xwitness start --screen big xterm
	fails 100 usage xwitness start --env NAME xterm
	fails 100 usage xwitness start xterm $'\xff'
	fails 100 too-large xwitness start xterm "$(printf %0100000d 0)"
	fails 100 usage xwitness status extra
	[ ! -e "$SESSION" ]
}

@test "a session name that is not a plain file name is refused" {
	local name
	for name in '' . .. ../escape a/b .hidden $'a\nb' "$(printf %0101d 0)"; do
		fails 100 usage xwitness start --session "$name" -- "$TARGET"
		fails 100 usage xwitness stop --discard --session "$name"
	done
	XWITNESS_SESSION=a/b fails 100 usage xwitness status
	[ ! -e "$XWITNESS_ROOT" ]
}
