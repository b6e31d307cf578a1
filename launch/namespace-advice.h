#pragma once

/* Why this host may refuse the namespaces, going by its settings, and how to allow them. */
const char *namespace_advice(void);
