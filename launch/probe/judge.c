/* The policy that every confined process is held to. Pure. */
#include "launch/probe/view.h"

#include <stdlib.h>

#include <linux/capability.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/trees.h"

static void expect(struct list *faults, bool holds, const char *otherwise)
{
	if (!holds)
		list_add(faults, otherwise);
}

static void expect_within(
    const cJSON *facts, const char *set, unsigned long long allowed, struct list *faults)
{
	const char *mask = json_string(json_get(facts, "capabilities"), set);

	expect(faults, mask && *mask && !(strtoull(mask, NULL, 16) & ~allowed),
	    format("it has %s capabilities", set));
}

void judge_privileges(const cJSON *facts, unsigned long long allowed, struct list *faults)
{
	expect(faults, json_true(facts, "no_new_privs"), "it can gain privileges");
	expect(faults, json_true(facts, "seccomp_filter"), "it has no seccomp filter");
	for (const char *const *set = WORDS("effective", "permitted", "inheritable"); *set; set++)
		expect_within(facts, *set, allowed, faults);
}

void judge_sandbox(const cJSON *facts, struct exceptions exceptions, struct list *faults)
{
	unsigned long long allowed = exceptions.net_admin ? 1ULL << CAP_NET_ADMIN : 0;
	struct list own = json_strings(json_get(facts, "own_namespaces"));

	expect(
	    faults, json_integer(facts, "host_uid", 0) != 0 || exceptions.root, "it runs as root");
	judge_privileges(facts, allowed, faults);
	expect_within(facts, "bounding", allowed, faults);
	list_sort(&own);
	for (const char *const *name = WORDS(NAMESPACE_NAMES); *name; name++)
		expect(faults,
		    list_sorted_contains(&own, *name) ||
			(exceptions.shared_ipc && text_equal(*name, "ipc")) ||
			(exceptions.host_network && text_equal(*name, "net")),
		    format("it has no %s namespace of its own", *name));
	expect(faults, !json_true(facts, "default_route") || exceptions.host_network,
	    "it has a default route");
	json_each (mount, json_get(facts, "mounts"))
		if (text_equal(mount->string, "/") || path_within(mount->string, "/proc") ||
		    (path_within(mount->string, "/usr") && !in_source_tree(mount->string)))
			expect(faults, !text_starts_with(mount->valuestring, "rw"),
			    format("it can write to %s", mount->string));
}
