#!/usr/bin/env bats
# --allow-host, against servers in a network namespace that each test makes.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/sites.bash"

# start_allowing HOST...
start_allowing() {
	make_sites
	ok among_sites xwitness start --put certificate.pem "${@/#/--allow-host=}" -- "$TARGET"
}

# answers STATUSES CURL-ARGUMENT...: those of any tunnel and of the last response.
answers() {
	same "${*:2}: $(xwitness exec curl -gsL --cacert certificate.pem -o /dev/null -w '%{http_connect} %{http_code}' "${@:2}")" "${*:2}: $1"
}

requested() {
	paste -sd ';' requests
}

@test "an allowed name is reached over HTTP and HTTPS, and no other by name, address, port or redirect" {
	start_allowing Good.Test
	answers '000 200' 'http://good.test/private-path?private-query' -d private-body
	answers '200 200' https://good.test/
	local url
	for url in other.test notgood.test www.good.test good.test.other.test 203.0.113.20 203.0.113.10 good.test:8080 \
		good.test@other.test 'good.test/?to=http://other.test/' 'good.test/?to=http://203.0.113.20/'; do
		answers '000 403' "http://$url"
	done
	answers '403 000' https://other.test/
	answers '000 403' ftp://good.test:80/
	answers '000 200' -H 'Host: other.test' http://good.test/disguised
	same "$(requested)" "$(printf '203.0.113.10 good.test/%s\n' private-path '' '' '' disguised | paste -sd ';')"
	run -1 grep -E 'query.*(other|notgood|www|arpa)' questions
	ok xwitness stop
	same "$(verdicts_logged)" "$(printf '%s\n' 'allowed good.test '{443,80} 'refused 203.0.113.'{10,20}' 80' \
		'refused good.test '{80,8080} 'refused '{good.test.other,notgood}'.test 80' 'refused other.test '{443,80} 'refused www.good.test 80' | paste -sd ';')"
	run -1 grep -r private- "$SESSION/logs"
	same "$(recorded '.logs["network.log"].sha256')" "$(sha256 "$SESSION"/logs/*/network.log)"
	ok xwitness verify
}

@test "the guest still has no route and no DNS, and the proxy is on no port of the host" {
	start_allowing good.test
	run -6 xwitness exec curl -s --noproxy '*' http://good.test/
	run -7 xwitness exec curl -s --noproxy '*' http://203.0.113.10/
	same "$(requested)" ''
	same "$(among_sites ss -Hltn | awk '{ sub(/.*:/, "", $4); print $4 }' | sort -nu | paste -sd ' ')" '53 80 443 8080'
	ok xwitness audit
	is '.processes | map(select(.program == "squid") | [.role, .host_uid != 0, .seccomp_filter])' '[["service",true,true]]'
	run -1 among_sites "$LIBEXEC/sandbox-probe" "$(field '.processes[] | select(.program == "squid") | .pid')"
	holds "$output" 'no net namespace'
}

@test "a wildcard allows subdomains, and a port allows only itself" {
	start_allowing '*.good.test' other.test:8080 '[fd00::5]:8080' 203.0.113.20
	answers '000 200' http://a.b.good.test/
	answers '000 200' http://other.test:8080/
	answers '000 200' 'http://[fd00::5]:8080/'
	answers '000 200' http://203.0.113.20/
	local url
	for url in good.test notgood.test other.test a.good.test:8080 '[fd00::5]' 203.0.113.20:8080; do
		answers '000 403' "http://$url/"
	done
	same "$(wc -l <requests)" 4
}

@test "a name that leads to a loopback, private or link-local address is refused" {
	local name names=({loopback,zero,ten,link,office,home,carrier,six,six-loopback}.test)
	start_allowing "${names[@]}"
	for name in "${names[@]}"; do
		answers '000 403' "http://$name/"
		answers '403 000' "https://$name/"
	done
	same "$(requested)" ''
	ok xwitness stop
	same "$(xwitness log network | cut -d ' ' -f 2 | uniq -c | xargs)" '18 refused-address'
}

@test "an address that is itself allowed is reached, and does not bring its name's other addresses with it" {
	start_allowing ten.test link.test mixed.test 10.9.8.7
	answers '000 200' http://ten.test/
	answers '000 403' http://link.test/
	answers '000 200' http://mixed.test/
	ok xwitness stop
	# Whichever address the name server gives first, one of these two must be passed over.
	ok among_sites xwitness start --put certificate.pem --allow-host mixed.test --allow-host 10.9.8.8 -- "$TARGET"
	answers '000 200' http://mixed.test/
	among_sites ip -brief address show lo | grep -q 10.9.8.7
	same "$(requested)" '10.9.8.7 ten.test/;10.9.8.7 mixed.test/;10.9.8.8 mixed.test/'
}

@test "a connection that is open at the end is logged, and the proxy ends with the session, however that ends" {
	start_allowing good.test
	xwitness exec --detach curl -sN --cacert certificate.pem -o begun https://good.test/endless
	await text "$RUNTIME/begun" begun
	ok xwitness stop
	same "$(verdicts_logged)" 'allowed good.test 443'
	ok among_sites xwitness start --allow-host good.test -- "$TARGET"
	local all
	all=$(family "$(recorded .supervisor_pid)")
	kill -KILL "$(recorded .supervisor_pid)"
	# shellcheck disable=SC2086
	await exit $all
	ok among_sites xwitness start --allow-host good.test -- "$TARGET"
	kill -KILL "$(member "$(recorded .supervisor_pid)" squid)"
	ok xwitness wait --exit
	holds "$(field .failure.message)" 'the proxy died'
}

@test "run and a profile take hosts too, beside a forwarded port of the proxy's usual number" {
	make_sites
	echo '{"allow_hosts": ["good.test"], "forward": [3128, 8080]}' >web.json
	run -0 among_sites xwitness run --profile web.json curl -s http://good.test/ http://localhost:8080/
	same "$output" $'<title>site good.test</title>\n<title>site localhost:8080</title>'
}

@test "what is no host is refused with the cause" {
	local case
	for case in 'https://good.test|scheme' '10.0.0.0/8|prefix' '*|a name' '*.|a name' 'a.*.test|a name' '|a name' 'a b|a name' \
		$'a\nhttp_access allow all|a name' 'a..test|a name' 'good.test:0|PORT' 'good.test:65536|PORT' 'good.test:|PORT' \
		'0x7f.1|a name' '2130706433|a name' '*.10.9.8.7|a name' 'bücher.test|xn--' 'localhost:8000|--forward' 'good.test:53|DNS'; do
		fails 100 usage xwitness start --allow-host "${case%|*}" -- "$TARGET"
		says "${case#*|}"
	done
	echo '{"allow_hosts": ["good.test/"]}' >web.json
	fails 100 bad-profile xwitness start --profile web.json -- "$TARGET"
}
