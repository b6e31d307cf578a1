/*
 * Allocation that never returns NULL, and two growing containers. The programs are short-lived:
 * they free what a loop allocates, and leave the rest to exit. One that serves many requests gives
 * each an arena.
 */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed. */
NEVER_NULL void *allocate(size_t count, size_t size);
/* Not zeroed. For megabytes that are about to be filled, where page faults would take longer than
 * the work. */
NEVER_NULL void *allocate_bulk(size_t size);
NEVER_NULL void *reallocate(void *memory, size_t count, size_t size);
NEVER_NULL char *copy_string(const char *string);
NEVER_NULL char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
NEVER_NULL char *format_list(const char *pattern, va_list arguments)
    __attribute__((format(printf, 1, 0)));

/* free(), for any code that may run while an arena is in use. */
void release(void *memory);

/* All that is allocated here while it is in use, and not yet released. Starts zeroed. */
struct arena {
	void *blocks;
	struct arena *next;
};

/* Returns the one that was in use. With NULL, what is allocated lasts. */
struct arena *arena_use(struct arena *arena);
/* Frees all that is in it. It must no longer be in use. */
void arena_free(struct arena *arena);

/* Bytes. Starts zeroed; after any append, even of nothing, data is followed by a NUL. */
struct buffer {
	char *data;
	size_t length, capacity;
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_append_string(struct buffer *buffer, const char *string);
/* The contents as a string, never NULL. */
NEVER_NULL char *buffer_string(struct buffer *buffer);

/* Borrowed strings. Starts zeroed; once anything is added, items ends with NULL, as argv does. */
struct list {
	const char **items;
	size_t count, capacity;
};

void list_add(struct list *list, const char *item);
/* Adds every item of a NULL-terminated array, which may itself be NULL. */
void list_extend(struct list *list, const char *const *items);
/* Adds the option and its value, unless that is NULL. */
void list_add_option(struct list *list, const char *option, const char *value);
/* Adds item if the condition holds. */
void list_add_if(struct list *list, bool condition, const char *item);
void list_sort(struct list *list);
bool list_sorted_contains(const struct list *list, const char *item);
NEVER_NULL char *list_join(const struct list *list, const char *separator);

/* A NULL-terminated array of its arguments, which lives until the enclosing block ends. */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define LIST_ADD(list, ...) list_extend(list, WORDS(__VA_ARGS__))
