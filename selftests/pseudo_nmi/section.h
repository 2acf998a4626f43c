/* SPDX-License-Identifier: GPL-2.0 */
/* Sections with IRQs masked, run by CONFIG_ARM64_IRQ_MASKING_TEST. */
#ifndef PSEUDO_NMI_SECTION_H
#define PSEUDO_NMI_SECTION_H

#include <sys/wait.h>

#include "common.h"

#define SECTION_DIR		"/sys/kernel/debug/irq_masking_test/"
#define SECTION_FUNCTION	"irq_masking_test_spin"

/* Returns what stands in the way of running a section, or NULL. */
static inline const char *section_obstacle(void)
{
	if (access(IRQ_MASKING, F_OK))
		return "no " IRQ_MASKING;

	if (geteuid())
		return "needs root";

	if (access(SECTION_DIR, F_OK) && system("modprobe -q irq_masking_test"))
		return "needs CONFIG_ARM64_IRQ_MASKING_TEST and a mounted debugfs";

	if (access(SECTION_DIR, F_OK))
		return "needs a mounted debugfs";

	return NULL;
}

static inline bool section_run(long ms)
{
	return write_number(SECTION_DIR "spin_ms", ms);
}

static inline bool section_is_running(void)
{
	char text[4];

	return read_text(SECTION_DIR "spinning", text, sizeof(text)) && text[0] == 'Y';
}

/* Returns a child that is now spinning on @cpu, or -1. Call it on another CPU. */
static inline pid_t section_start(int cpu, long ms)
{
	pid_t child = fork();

	if (child < 0)
		return -1;

	if (!child)
		_exit(!(pin_to(cpu) && section_run(ms)));

	while (!section_is_running()) {
		if (waitpid(child, NULL, WNOHANG))
			return -1;
		usleep(1000);
	}

	return child;
}

static inline bool section_stop(pid_t child)
{
	int status;

	return write_text(SECTION_DIR "spinning", "N") &&
	       waitpid(child, &status, 0) == child && !status;
}

#endif /* PSEUDO_NMI_SECTION_H */
