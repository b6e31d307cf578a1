/* Reading the AT-SPI tree. */
#pragma once

#include "lib/base/json.h"

enum { WALK_NODE_LIMIT = 20000, WALK_DEPTH_LIMIT = 100 };

/* Connects to $AT_SPI_BUS_ADDRESS, or dies. */
void walk_connect(int64_t milliseconds);
/*
 * Every showing node, parents first, each with depth, top_level and in_menu. If a limit cuts the
 * list short, *truncated says so. Dies if a program does not answer.
 */
cJSON *walk_tree(bool with_text, bool *truncated);
