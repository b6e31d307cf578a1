/* session-audit: hold every live process of a session to the policy, by what the kernel reports. */
#include <stdlib.h>
#include <string.h>

#include "launch/probe/census.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/options.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"

#define SUPERVISORS                                                                                \
	"session-keeper", "session-ns", "s6-svscan", "s6-supervise", "s6-ipcserverd", "bwrap"
#define TOOLS                                                                                      \
	"recordctl", "xinput-send", "xshot", "xshot-files", "xwait", "xwindows", "xselection",     \
	    "guest-log", "guest-file", "guest-wait", "port-relay", "watch-relay", "with-display",  \
	    "rfc868d", "trace-screen", "trace-input", "trace-viewer", "trace-scribe", "xmaximize", \
	    "xcontrol"

static const struct syntax syntax = { "session-audit < RECORD", "", .command_at = 0 };

struct audit {
	const cJSON *provenance;
	const struct configuration *configuration;
	struct census census;
	const struct view *keeper, *holder, *first, *init;
};

static bool has_own_pids(const struct audit *audit, const struct view *view)
{
	return !view_shares(view, audit->keeper, NS_PID) &&
	    !view_shares(view, audit->first, NS_PID);
}

/* What with-display makes: the session's users, with mounts and a network that are nobody else's.
 */
static bool is_host_program(const struct audit *audit, const struct view *view)
{
	for (size_t i = 0; i < audit->census.count; i++) {
		const struct view *other = &audit->census.members[i].view;

		if ((other == audit->keeper || other == audit->holder ||
			!view_shares(other, audit->keeper, NS_PID)) &&
		    (view_shares(view, other, NS_MOUNT) || view_shares(view, other, NS_NET)))
			return false;
	}
	return true;
}

static const char *role_of(
    const struct audit *audit, const struct member *member, const cJSON *facts)
{
	const struct member *parent = census_find(&audit->census, member->parent);
	const struct view *view = &member->view;
	/* Nothing can shed a filter, so the guest cannot pass for one of these. */
	bool unfiltered = !json_true(facts, "seccomp_filter");

	if (view_shares(view, audit->init, NS_PID))
		return "guest";
	if (member->young && member->program && unfiltered &&
	    !text_is_among(member->program, WORDS(SUPERVISORS)))
		return "starting";
	if (has_own_pids(audit, view))
		return member->young && text_equal(member->program, "bwrap") && unfiltered ?
		    "starting" :
		    "service";
	if (text_equal(member->program, "recordctl") && parent &&
	    text_equal(parent->program, "recordctl"))
		return "undoer";
	if (member->program && text_is_among(member->program, WORDS(TOOLS)))
		return "tool";
	if (member->program && text_is_among(member->program, WORDS(SUPERVISORS)))
		return "supervisor";
	return is_host_program(audit, view) ? "host-program" : "stranger";
}

static bool has_mount(const struct view *view, const struct descriptor *descriptor)
{
	const char *line = strstr(descriptor->information.data, "\nmnt_id:");
	const char *id =
	    line ? format("\n%ld ", strtol(line + strlen("\nmnt_id:"), NULL, 10)) : NULL;

	return id && (text_starts_with(view->mounts.data, id + 1) || strstr(view->mounts.data, id));
}

/* Pipes and sockets have no path, memory files no place, and run lends the caller's terminal. */
static void judge_descriptors(const struct member *member, struct list *faults)
{
	for (size_t i = 0; i < member->descriptor_count; i++) {
		const struct descriptor *descriptor = &member->descriptors[i];
		const char *target = descriptor->target;

		if (*target == '/' && !has_mount(&member->view, descriptor) &&
		    !text_starts_with(target, "/memfd:") &&
		    !text_starts_with(target, "/dev/pts/") &&
		    !text_starts_with(target, "/dev/tty") && !text_equal(target, "/dev/null"))
			list_add(faults,
			    format("its descriptor %s leads outside, to %s", descriptor->number,
				target));
	}
}

/* What was seen of the same sandbox before anything ran in it; or NULL. */
static const cJSON *find_recorded(const struct audit *audit, const struct view *view)
{
	json_each (part, audit->provenance)
		if (text_equal(json_string(json_get(part, "namespaces"), "mnt"),
			view->namespaces[NS_MOUNT]))
			return part;
	return NULL;
}

static void judge_limits(
    const struct audit *audit, const struct member *member, const cJSON *facts, struct list *faults)
{
	json_each (limit, json_get(facts, "limits")) {
		enum limit which = limit_of_key(limit->string);
		int64_t most = which < LIMITS ? audit->configuration->limits[which] : 0;
		bool exempt = &member->view == audit->init && which == LIMIT_ADDRESS_SPACE;

		if (most && !exempt &&
		    !(cJSON_IsNumber(limit) && limit->valuedouble <= (double)most))
			list_add(faults, format("it is without its limit of %s", limit->string));
	}
}

static void judge_sandboxed(const struct audit *audit, const struct member *member,
    const cJSON *facts, bool guest, struct list *faults)
{
	const cJSON *recorded =
	    guest ? json_get(audit->provenance, "sandbox") : find_recorded(audit, &member->view);
	bool server = recorded && recorded == json_get(audit->provenance, "x_sandbox");
	struct exceptions exceptions = { .root = (guest && audit->configuration->keep_root) ||
		    (server && server_stays_root(audit->configuration)),
		.net_admin = guest && json_true(audit->configuration->network, "net_admin"),
		.host_network =
		    recorded && recorded == json_get(audit->provenance, "proxy_sandbox") };
	/* Otherwise they are the guest's to change, or the host's. */
	bool fixed_interfaces = !exceptions.net_admin && !exceptions.host_network;

	judge_sandbox(facts, exceptions, faults);
	judge_descriptors(member, faults);
	if (guest)
		judge_limits(audit, member, facts, faults);
	for (const char *const *key =
		 WORDS("mounts", "namespaces", fixed_interfaces ? "interfaces" : NULL);
	     recorded && *key; key++)
		if (!cJSON_Compare(json_get(facts, *key), json_get(recorded, *key), true))
			list_add(faults,
			    format("its %s are not those that were recorded at the start", *key));
	if (!recorded &&
	    cJSON_GetArraySize(json_get(facts, "interfaces")) >
		cJSON_GetArraySize(
		    json_get(json_get(audit->provenance, "x_sandbox"), "interfaces")))
		list_add(faults, "it has a network");
}

static cJSON *describe_descriptors(const struct member *member)
{
	cJSON *descriptors = member->descriptors_known ? json_object() : json_text(NULL);

	for (size_t i = 0; i < member->descriptor_count; i++)
		json_set_string(
		    descriptors, member->descriptors[i].number, member->descriptors[i].target);
	return descriptors;
}

static cJSON *examine(const struct audit *audit, const struct member *member, struct list *faults)
{
	cJSON *entry = json_object(), *facts = view_describe(&member->view, audit->keeper);
	const char *role = role_of(audit, member, facts);
	struct list words = { 0 };

	for (size_t at = 0; at < member->words.length; at += strlen(member->words.data + at) + 1)
		list_add(&words, member->words.data + at);
	if (text_is_among(role, WORDS("guest", "service")))
		judge_sandboxed(audit, member, facts, text_equal(role, "guest"), faults);
	if (text_equal(role, "tool"))
		judge_privileges(facts, 0, faults);
	if (text_equal(role, "stranger"))
		list_add(faults, "it is in the session, and is none of its programs");
	json_set_integer(entry, "pid", member->view.pid);
	json_set_integer(entry, "parent", member->parent);
	json_set_string(entry, "role", role);
	json_set_string(entry, "program", member->program);
	json_set_string(entry, "executable", member->path);
	json_set_strings(entry, "arguments", &words);
	json_merge(entry, facts, NULL);
	json_set(entry, "descriptors", describe_descriptors(member));
	json_set_strings(entry, "departures", faults);
	cJSON_Delete(facts);
	return entry;
}

static const struct view *require_member(const struct census *census, int64_t pid)
{
	const struct member *member = census_find(census, (pid_t)pid);

	if (!member)
		die(EXIT_REFUSED, "not-running", "the session is ending");
	return &member->view;
}

static pid_t first_process(const struct census *census, pid_t holder)
{
	for (size_t i = 0; i < census->count; i++)
		if (census->members[i].parent == holder)
			return census->members[i].view.pid;
	return 0;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	const cJSON *record = json_read_input("-", "the record"),
		    *provenance = json_get(record, "provenance");
	struct audit audit = { provenance, configuration_of(record),
		.census = census_take(record) };
	cJSON *result = json_object(), *processes = json_array();
	const char *first_fault = NULL;
	int64_t departures = 0;

	confine(&(struct confinement){ 0 });
	audit.keeper = require_member(&audit.census, json_integer(record, "supervisor_pid", 0));
	audit.holder = require_member(&audit.census, json_integer(record, "namespace_pid", 0));
	audit.first =
	    require_member(&audit.census, first_process(&audit.census, audit.holder->pid));
	audit.init = require_member(&audit.census, json_integer(record, "init_pid", 0));
	for (const struct member *member = audit.census.members;
	     member < audit.census.members + audit.census.count; member++) {
		struct list faults = { 0 };

		json_append(processes, examine(&audit, member, &faults));
		if (faults.count && !first_fault)
			first_fault = format("process %d (%s): %s", member->view.pid,
			    member->path ? member->path : "unknown", faults.items[0]);
		departures += (int64_t)faults.count;
	}
	json_merge(result, record, WORDS("session", "generation"));
	json_set_bool(result, "ok", !departures);
	json_set_integer(result, "departures", departures);
	json_merge(result, provenance, WORDS("landlock_abi"));
	json_set(result, "processes", processes);
	if (departures) {
		die_add_details(json_compact(result));
		die(EXIT_REFUSED, "unconfined", "%s%s", first_fault,
		    departures > 1 ? format(" (and %lld more)", (long long)departures - 1) : "");
	}
	json_print(result);
	return EXIT_DONE;
}
