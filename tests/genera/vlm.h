/* A stand-in for the Virtual Lisp Machine: see vlm.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/die.h"

#define give_up(...) die(EXIT_REFUSED, "stand-in", __VA_ARGS__)

enum { REQUEST_SIZE = 58 };

/* Whether $STAND_IN names this departure from the real one's behaviour. */
bool misbehaves(const char *how);

void make_time_request(unsigned char frame[REQUEST_SIZE]);
void network_boot(void);

void cold_load_open(const char *display, const char *geometry);
void console_open(const char *display, const char *geometry);
/* Handles X events until the descriptor is readable. */
void console_run(int until);
