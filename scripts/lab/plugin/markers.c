// SPDX-License-Identifier: GPL-2.0
/* Recognise the instructions of guest/lib/marker.h and guest/lib/announce.h. */
#include "judge.h"
#include "plugin.h"

enum marker { BEGIN, END, ANNOUNCE };

/* One table for all: 32-bit tasks run on arm64 too, and no entry means anything elsewhere. */
static const struct {
	enum marker marker;
	size_t size;
	const char *bytes;
} encodings[] = {
	/* ARM */
	{ BEGIN,	4, "\xb1\xfb\xdd\xf4" },
	{ END,		4, "\xb2\xfb\xdd\xf4" },
	{ ANNOUNCE,	4, "\xb3\xc0\x53\xe5" },
	/* Thumb-2 */
	{ BEGIN,	4, "\x9d\xf9\xb1\xfb" },
	{ END,		4, "\x9d\xf9\xb2\xfb" },
	{ ANNOUNCE,	4, "\x13\xf8\xb3\xcc" },
	/* arm64 */
	{ BEGIN,	4, "\x3f\x76\xe1\xd2" },
	{ END,		4, "\x5f\x76\xe1\xd2" },
	{ ANNOUNCE,	4, "\x7f\xd0\x54\x38" },
	/* x86 */
	{ BEGIN,	7, "\x0f\x1f\x80\xb1\x50\x42\x49" },
	{ END,		7, "\x0f\x1f\x80\xb2\x50\x42\x49" },
	{ ANNOUNCE,	7, "\x80\xb8\x4d\xff\xff\xff\xb3" },
	{ }
};

static void begin_runs(unsigned int cpu, void *data)
{
	window_begin();
}

static void end_runs(unsigned int cpu, void *data)
{
	window_end();
}

static void announce_runs(unsigned int cpu, qemu_plugin_meminfo_t info,
			  unsigned long address, void *data)
{
	judge_announcement(cpu_running(cpu), address % ANNOUNCEMENT_RANGE);
}

static void hook(struct qemu_plugin_insn *insn, enum marker marker)
{
	if (marker != ANNOUNCE)
		qemu_plugin_register_vcpu_insn_exec_cb(insn,
						       marker == BEGIN ? begin_runs : end_runs,
						       QEMU_PLUGIN_CB_NO_REGS, NULL);
	else if (judging)
		qemu_plugin_register_vcpu_mem_cb(insn, announce_runs, QEMU_PLUGIN_CB_R_REGS,
						 QEMU_PLUGIN_MEM_RW, NULL);
}

void markers_instrument(const struct insn *insn)
{
	for (int i = 0; encodings[i].size; i++) {
		if (insn->size == encodings[i].size &&
		    !memcmp(insn->bytes, encodings[i].bytes, insn->size))
			hook(insn->handle, encodings[i].marker);
	}
}
