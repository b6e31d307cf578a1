#include "lib/base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/base/die.h"

/* die() allocates, so this one failure is reported without it. */
static void *checked(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
		exit(EXIT_SYSTEM);
	}
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *allocate_bulk(size_t size)
{
	const size_t huge_page = 2 << 20, whole = (size + huge_page - 1) / huge_page * huge_page;

	if (size < huge_page / 4)
		return checked(malloc(size ? size : 1));
	void *memory = checked(aligned_alloc(huge_page, whole));

	madvise(memory, whole, MADV_HUGEPAGE);
	return memory;
}

void *reallocate(void *memory, size_t count, size_t size)
{
	return checked(reallocarray(memory, count ? count : 1, size));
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
