#pragma once

/* Checks a receipt of the desktop fixture against the source below root. Prints, or dies. */
void verify_receipt(const char *path, const char *root);
