/* host-settings: list the settings of this host that a guest is shown. */
#include "launch/host/memo.h"
#include "launch/host/settings.h"
#include "lib/base/confine.h"
#include "lib/base/options.h"
#include "lib/base/path.h"

static const struct syntax syntax = { "host-settings RECORDS", "", .command_at = 0 };

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 1, 1);
	const char *records = path_absolute(arguments.operands.items[0]);

	memo_open(host_settings_may_meet(records) ? records : "");
	confine(&(struct confinement){ CALLS_READ | CALLS_LINKS | CALLS_TRUNCATE,
	    .readable = WORDS("/etc", "/usr", "/var/lib", "/var/cache") });
	const cJSON *settings = memo_recall();

	if (!settings)
		memo_keep(settings = host_settings(records));
	json_print(settings);
	return 0;
}
