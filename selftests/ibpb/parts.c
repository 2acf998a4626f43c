// SPDX-License-Identifier: GPL-2.0
/* What each ARM CPU part needs, as a check on the kernel's own lists. */
#include <stdio.h>

#include "../kselftest.h"
#include "machine.h"
#include "parts.h"

#define IMPLEMENTER_ARM	0x41
#define CORTEX_A72	0xd08
#define ALL_CPUS	-1

static const struct {
	unsigned int implementer;
	unsigned int number;
	unsigned int facts;
} parts[] = {
	{ 0x41, 0xc08, PART_BPIALL | PART_IBE },			/* Cortex-A8 */
	{ 0x41, 0xc09, PART_BPIALL },					/* Cortex-A9 */
	{ 0x41, 0xc0d, PART_BPIALL },					/* Cortex-A12 */
	{ 0x41, 0xc0e, PART_BPIALL },					/* Cortex-A17 */
	{ 0x41, 0xc0f, PART_ICIALLU | PART_IBE | PART_BHB | PART_LOOP },/* Cortex-A15 */
	{ 0x41, 0xd03, 0 },						/* Cortex-A53 */
	{ 0x41, 0xd04, 0 },						/* Cortex-A35 */
	{ 0x41, 0xd05, 0 },						/* Cortex-A55 */
	{ 0x41, 0xd07, PART_FIRMWARE | PART_BHB | PART_LOOP },		/* Cortex-A57 */
	{ 0x41, 0xd08, PART_FIRMWARE | PART_BHB | PART_LOOP },		/* Cortex-A72 */
	{ 0x41, 0xd09, PART_BPIALL | PART_BHB },			/* Cortex-A73 */
	{ 0x41, 0xd0a, PART_BPIALL | PART_BHB },			/* Cortex-A75 */
	{ 0x42, 0x00f, PART_ICIALLU | PART_IBE | PART_BHB | PART_LOOP },/* Brahma-B15 */
	{ 0x42, 0x100, 0 },						/* Brahma-B53 */
	{ 0x56, 0x581, PART_FIRMWARE | PART_UNKNOWN },			/* PJ4B */
	{ 0x56, 0x584, PART_FIRMWARE | PART_UNKNOWN },			/* PJ4B-MP */
};

static unsigned int look_up(unsigned int implementer, unsigned int number, unsigned int variant)
{
	if (implementer == IMPLEMENTER_ARM && number == CORTEX_A72 && variant >= 1)
		return PART_CSV2 | PART_BHB | PART_LOOP;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (parts[i].implementer == implementer && parts[i].number == number)
			return parts[i].facts;
	}

	/* The table has all of Arm's own 32-bit cores that are affected. */
	if (machine.arch == ARCH_ARM && implementer == IMPLEMENTER_ARM)
		return 0;
	return PART_UNLISTED | PART_FIRMWARE;
}

unsigned int part_facts(int cpu)
{
	FILE *cpuinfo = fopen("/proc/cpuinfo", "r");
	unsigned int implementer = 0, variant = 0, facts = 0, number;
	int current = -1;
	char line[256];

	if (!cpuinfo)
		ksft_exit_fail_msg("/proc/cpuinfo: %m\n");

	while (fgets(line, sizeof(line), cpuinfo)) {
		if (sscanf(line, "processor : %d", &current) == 1 ||
		    sscanf(line, "CPU implementer : %x", &implementer) == 1 ||
		    sscanf(line, "CPU variant : %x", &variant) == 1)
			continue;
		if (sscanf(line, "CPU part : %x", &number) == 1 &&
		    (cpu == ALL_CPUS || cpu == current))
			facts |= look_up(implementer, number, variant);
	}
	fclose(cpuinfo);
	return facts;
}

unsigned int part_facts_of_all_cpus(void)
{
	return part_facts(ALL_CPUS);
}
