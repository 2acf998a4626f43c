/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel logs from a given moment on. */
#ifndef PSEUDO_NMI_LOG_H
#define PSEUDO_NMI_LOG_H

#include <errno.h>

#include "common.h"

/* Opens the kernel's log at its end. */
static inline int log_open(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	if (log >= 0)
		lseek(log, 0, SEEK_END);

	return log;
}

/* Reads up to the first record that contains @text, or else to the end. */
static inline bool log_find(int log, const char *text)
{
	char record[8192];

	for (;;) {
		ssize_t length = read(log, record, sizeof(record) - 1);

		if (length < 0 && errno == EPIPE)
			continue;
		if (length <= 0)
			return false;

		record[length] = '\0';
		if (strstr(record, text))
			return true;
	}
}

#endif /* PSEUDO_NMI_LOG_H */
