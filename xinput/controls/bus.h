/*
 * Questions to programs on the accessibility bus. Many are asked before the first answer is read,
 * since a round trip costs more than the answer. Nothing here changes a program.
 */
#pragma once

#include <dbus/dbus.h>

#include "lib/base/box.h"

/* An accessible object. One that is not there has a NULL path. */
struct object {
	const char *owner, *path;
};

struct objects {
	struct object *items;
	size_t count;
};

typedef DBusPendingCall question;

void bus_connect(void);
/* interface follows org.a11y.atspi. Each i or u in signature takes an int. */
question *bus_ask(
    struct object object, const char *interface, const char *method, const char *signature, ...);
question *bus_ask_property(struct object object, const char *interface, const char *name);
/* Every object below that one with either role, if the program can search. */
question *bus_ask_for_roles(struct object object, int role, int other_role);

/* Each waits for the answer. An error, as from an object that has gone, or a NULL question, gives
 * nothing. */
const char *answer_text(question *asked);
double answer_number(question *asked, double fallback);
uint64_t answer_states(question *asked);
struct box answer_box(question *asked);
struct object answer_object(question *asked);
/* items is NULL only after an error. */
struct objects answer_objects(question *asked);
struct list answer_texts(question *asked);
/* The first target of that relation, in the answer to GetRelationSet. */
struct object answer_relation(question *asked, unsigned int relation);

void objects_add(struct objects *objects, struct object object);
bool object_equal(struct object left, struct object right);
