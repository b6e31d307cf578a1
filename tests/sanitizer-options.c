/*
 * Linked into every program of a sanitized build, since a session passes on no environment. Most
 * programs leave memory to exit on purpose; those that serve many requests must not. abort() cannot
 * be mistaken for a refusal.
 */

#define OPTIONS "abort_on_error=1:detect_stack_use_after_return=1:verify_asan_link_order=0:"

/* Defined by those that do. */
extern const int serves_many_requests __attribute__((weak));

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
	return &serves_many_requests ? OPTIONS "detect_leaks=1" : OPTIONS "detect_leaks=0";
}

const char *__ubsan_default_options(void)
{
	return "abort_on_error=1:print_stacktrace=1";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
