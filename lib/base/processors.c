#include "lib/base/processors.h"

struct processors processors_survey(void)
{
	struct processors found = { 0 };
	int current = sched_getcpu();

	sched_getaffinity(0, sizeof(found.all), &found.all);
	found.here = found.others = found.all;
	if (current < 0 || CPU_COUNT(&found.all) < 2)
		return found;
	CPU_CLR((size_t)current, &found.others);
	CPU_XOR(&found.here, &found.all, &found.others);
	return found;
}

void processors_use(const cpu_set_t *set)
{
	sched_setaffinity(0, sizeof(*set), set);
}
