#include "launch/probe/view.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "launch/proc.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { FILE_LIMIT = 64 << 20 };

static bool take(pid_t pid, const char *name, struct buffer *text)
{
	return read_file(AT_FDCWD, format("/proc/%d/%s", pid, name), FILE_LIMIT, text);
}

bool view_take(pid_t pid, struct view *view)
{
	*view = (struct view){ .pid = pid };
	for (int i = 0; i < NAMESPACES; i++)
		view->namespaces[i] = proc_link(pid, format("ns/%s", WORDS(NAMESPACE_NAMES)[i]));
	/* The mounts last: one that is ending loses them first, so the rest is then known to be
	 * whole. */
	return take(pid, "status", &view->status) && take(pid, "limits", &view->limits) &&
	    take(pid, "net/dev", &view->devices) && take(pid, "net/route", &view->routes) &&
	    take(pid, "mountinfo", &view->mounts);
}

/* The kernel escapes a newline in a process's name, so no line can be forged. */
static const char *word_after(const struct buffer *text, const char *key, int index)
{
	const char *line = strstr(text->data, format("\n%s", key));

	if (!line)
		return "";
	line += 1 + strlen(key);
	return proc_field(format("%.*s", (int)strcspn(line, "\n"), line), index);
}

/* The first word after key in its status; "" if there is none. */
static const char *view_status(const struct view *view, const char *key)
{
	return word_after(&view->status, key, 0);
}

bool view_shares(const struct view *left, const struct view *right, int namespace)
{
	return text_equal(left->namespaces[namespace], right->namespaces[namespace]);
}

static void describe_status(cJSON *facts, const struct view *view)
{
	static const char *const sets[][2] = { { "effective", "CapEff:" },
		{ "permitted", "CapPrm:" }, { "inheritable", "CapInh:" },
		{ "bounding", "CapBnd:" } };

	json_set_integer(facts, "host_uid", strtoll(view_status(view, "Uid:"), NULL, 10));
	json_set_integer(facts, "host_gid", strtoll(view_status(view, "Gid:"), NULL, 10));
	json_set_bool(facts, "no_new_privs", text_equal(view_status(view, "NoNewPrivs:"), "1"));
	json_set_bool(facts, "seccomp_filter", text_equal(view_status(view, "Seccomp:"), "2"));
	cJSON *capabilities = json_set(facts, "capabilities", json_object());

	for (size_t i = 0; i < LENGTH(sets); i++)
		json_set_string(capabilities, sets[i][0], view_status(view, sets[i][1]));
}

/* The hard limits. null is none. */
static void describe_limits(cJSON *facts, const struct view *view)
{
	static const char *const rows[][2] = { { "processes", "Max processes" },
		{ "file_bytes", "Max file size" }, { "address_space_bytes", "Max address space" } };
	cJSON *limits = json_set(facts, "limits", json_object());

	for (size_t i = 0; i < LENGTH(rows); i++) {
		char *end;
		double value = strtod(word_after(&view->limits, rows[i][1], 1), &end);

		json_set(limits, rows[i][0], *end ? json_text(NULL) : cJSON_CreateNumber(value));
	}
}

static void describe_namespaces(cJSON *facts, const struct view *view, const struct view *host)
{
	cJSON *all = json_set(facts, "namespaces", json_object()),
	      *own = json_set(facts, "own_namespaces", json_array());

	for (int i = 0; i < NAMESPACES; i++) {
		json_set_string(all, WORDS(NAMESPACE_NAMES)[i], view->namespaces[i]);
		if (view->namespaces[i] && host->namespaces[i] && !view_shares(view, host, i))
			json_append(own, json_text(WORDS(NAMESPACE_NAMES)[i]));
	}
}

static void describe_network(cJSON *facts, const struct view *view)
{
	struct list devices = text_lines(copy_string(view->devices.data)),
		    routes = text_lines(copy_string(view->routes.data));
	cJSON *interfaces = json_set(facts, "interfaces", json_array());
	bool default_route = false;

	for (size_t i = 2; i < devices.count; i++) {
		const char *name = proc_field(devices.items[i], 0);

		json_append(interfaces, json_text(format("%.*s", (int)strcspn(name, ":"), name)));
	}
	for (size_t i = 1; i < routes.count; i++)
		default_route |= text_equal(proc_field(routes.items[i], 7), "00000000");
	json_set_bool(facts, "default_route", default_route);
}

/* Mount points are as the kernel spells them: a space is \040. */
static void describe_mounts(cJSON *facts, const struct view *view)
{
	struct list lines = text_lines(copy_string(view->mounts.data));
	cJSON *mounts = json_set(facts, "mounts", json_object());

	for (size_t i = 0; i < lines.count; i++) {
		const char *point = proc_field(lines.items[i], 4),
			   *tail = strstr(lines.items[i], " - ");
		const char *type = tail ? proc_field(tail, 1) : "unknown";
		const char *size =
		    text_equal(type, "tmpfs") ? strstr(proc_field(tail, 3), "size=") : NULL;

		json_set_string(mounts, text_repair(point, strlen(point)),
		    format("%.2s %s%s%.*s", proc_field(lines.items[i], 5), type, size ? " " : "",
			size ? (int)strcspn(size, ",") : 0, size ? size : ""));
	}
}

cJSON *view_describe(const struct view *view, const struct view *host)
{
	cJSON *facts = json_object();

	describe_status(facts, view);
	describe_limits(facts, view);
	describe_namespaces(facts, view, host);
	describe_network(facts, view);
	describe_mounts(facts, view);
	return facts;
}
