// SPDX-License-Identifier: GPL-2.0
/* Collect the figures: "wN.key=value" when a window ends, "total.key=value" at exit. */
#include <pthread.h>

#include "judge.h"
#include "plugin.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_open;
static unsigned int windows, unpaired_markers;

static void report_all(const char *scope, bool total)
{
	barriers_report(scope, total);
	entries_report(scope, total);
	if (profiling) {
		profile_report(scope, total);
		span_report(scope, total);
	}
	if (judging)
		judge_report(scope, total);
	figures_flush();
}

void window_begin(void)
{
	pthread_mutex_lock(&lock);
	unpaired_markers += is_open;
	is_open = true;
	barriers_mark();
	entries_mark();
	profile_mark();
	span_mark();
	judge_mark();
	pthread_mutex_unlock(&lock);
}

void window_end(void)
{
	char scope[16];

	pthread_mutex_lock(&lock);
	if (is_open) {
		snprintf(scope, sizeof(scope), "w%u", ++windows);
		report_all(scope, false);
	} else {
		unpaired_markers++;
	}
	is_open = false;
	pthread_mutex_unlock(&lock);
}

void window_totals(void)
{
	pthread_mutex_lock(&lock);
	report("total", "windows", windows);
	report("total", "unpaired_markers", unpaired_markers + is_open);
	report_all("total", true);
	pthread_mutex_unlock(&lock);
}
