#include "lib/base/memory.h"

#include <search.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/base/die.h"

/* die() allocates, so this one failure is reported without it. */
static void *required(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", die_speaker());
		exit(EXIT_SYSTEM);
	}
	return memory;
}

static struct arena *in_use, *open_arenas;

static int compare_addresses(const void *left, const void *right)
{
	return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static void *put_in(struct arena *arena, void *memory)
{
	if (arena)
		required(tsearch(memory, &arena->blocks, compare_addresses));
	return memory;
}

/* Returns the arena that it was in, or NULL. */
static struct arena *take_out(const void *memory)
{
	struct arena *arena = open_arenas;

	while (arena && !tdelete(memory, &arena->blocks, compare_addresses))
		arena = arena->next;
	return arena;
}

static void *checked(void *memory)
{
	return put_in(in_use, required(memory));
}

struct arena *arena_use(struct arena *arena)
{
	struct arena *before = in_use, **link = &open_arenas;

	while (*link && *link != arena)
		link = &(*link)->next;
	*link = arena;
	in_use = arena;
	return before;
}

void arena_free(struct arena *arena)
{
	struct arena **link = &open_arenas;

	while (*link && *link != arena)
		link = &(*link)->next;
	*link = arena->next;
	tdestroy(arena->blocks, free);
	*arena = (struct arena){ 0 };
}

void release(void *memory)
{
	take_out(memory);
	free(memory);
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *allocate_bulk(size_t size)
{
	const size_t huge_page = 2 << 20, whole = (size + huge_page - 1) / huge_page * huge_page;
	void *memory = NULL;

	if (size < huge_page / 4)
		return allocate(size, 1);
	memory = checked(posix_memalign(&memory, huge_page, whole) == 0 ? memory : NULL);
	madvise(memory, whole, MADV_HUGEPAGE);
	return memory;
}

void *reallocate(void *memory, size_t count, size_t size)
{
	struct arena *arena = memory ? take_out(memory) : in_use;

	return put_in(arena, required(reallocarray(memory, count ? count : 1, size)));
}

char *copy_string(const char *string)
{
	return checked(strdup(string));
}

char *format_list(const char *pattern, va_list arguments)
{
	char *text;

	return checked(vasprintf(&text, pattern, arguments) < 0 ? NULL : text);
}

char *format(const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	char *text = format_list(pattern, arguments);
	va_end(arguments);
	return text;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
	if (buffer->capacity - buffer->length <= length) {
		buffer->capacity = 2 * (buffer->length + length) + 64;
		buffer->data = reallocate(buffer->data, buffer->capacity, 1);
	}
	memcpy(buffer->data + buffer->length, bytes, length);
	buffer->length += length;
	buffer->data[buffer->length] = '\0';
}

void buffer_append_string(struct buffer *buffer, const char *string)
{
	buffer_append(buffer, string, strlen(string));
}

char *buffer_string(struct buffer *buffer)
{
	buffer_append(buffer, "", 0);
	return buffer->data;
}

void list_add(struct list *list, const char *item)
{
	if (list->count + 2 > list->capacity) {
		list->capacity = 2 * list->count + 16;
		list->items = reallocate(list->items, list->capacity, sizeof(*list->items));
	}
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

void list_extend(struct list *list, const char *const *items)
{
	for (; items && *items; items++)
		list_add(list, *items);
}

void list_add_option(struct list *list, const char *option, const char *value)
{
	if (value)
		LIST_ADD(list, option, value);
}

void list_add_if(struct list *list, bool condition, const char *item)
{
	if (condition)
		list_add(list, item);
}

static int compare_items(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void list_sort(struct list *list)
{
	if (list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare_items);
}

bool list_sorted_contains(const struct list *list, const char *item)
{
	return list->count &&
	    bsearch(&item, list->items, list->count, sizeof(*list->items), compare_items);
}

char *list_join(const struct list *list, const char *separator)
{
	struct buffer joined = { 0 };

	for (size_t i = 0; i < list->count; i++) {
		buffer_append_string(&joined, i ? separator : "");
		buffer_append_string(&joined, list->items[i]);
	}
	return buffer_string(&joined);
}
