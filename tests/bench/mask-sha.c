/*
 * Linked into every program by tests/bench/masked. It tells libgcrypt, in those that have it, to do
 * without the processor's SHA instructions.
 */
#include <gcrypt.h>

#pragma weak gcry_control

__attribute__((constructor)) static void mask(void)
{
	if (!gcry_control)
		return;
	gcry_control(GCRYCTL_DISABLE_HWF, "intel-shaext", NULL);
	gcry_control(GCRYCTL_DISABLE_HWF, "arm-sha2", NULL);
}
