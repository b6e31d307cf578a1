#include "record/bag.h"

#include <string.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"

enum { DEPTH_LIMIT = 8 };

static void list_below(int bag, const char *name, int depth, struct list *files)
{
	struct list names = { 0 };

	if (depth > DEPTH_LIMIT || !list_folder(bag, name, &names) || !names.count)
		list_add(files, name);
	for (size_t i = 0; i < names.count; i++)
		list_below(bag, format("%s/%s", name, names.items[i]), depth + 1, files);
}

struct list bag_list(int bag, const char *name)
{
	struct list files = { 0 };

	list_below(bag, name, 0, &files);
	list_sort(&files);
	return files;
}

struct buffer bag_manifest(int bag, const char *const *files, int64_t *bytes)
{
	struct buffer manifest = { 0 };

	for (; *files; files++) {
		struct digest digest = { "" };
		int64_t size = 0;

		digest_file(bag, *files, &digest, &size);
		*bytes += size;
		buffer_append_string(&manifest, format("%s  %s\n", digest.text, *files));
	}
	return manifest;
}

cJSON *bag_generations(const struct store *store)
{
	cJSON *generations = json_array();

	for (int64_t number = 1, newest = store_newest(store); number <= newest; number++) {
		cJSON *generation = json_append(generations, json_object()),
		      *record = store_load(store, number);
		struct digest digest = { "" };

		digest_file(store->folder, run_record_name(number), &digest, &(int64_t){ 0 });
		json_set_integer(generation, "generation", number);
		json_set_string(generation, "run_record_sha256", digest.text);
		json_merge(generation, record, WORDS("status", "log"));
		cJSON_Delete(record);
	}
	return generations;
}
