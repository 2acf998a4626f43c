/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that differ between the plugin APIs of QEMU 7.2 (version 1) and QEMU 10. */
#ifndef API_H
#define API_H

#include <linux/types.h>
#include <string.h>

#include "qemu-plugin.h"

#if QEMU_PLUGIN_VERSION == 1

struct counter {
	__u64 runs;
};

static inline void counter_attach(struct counter *counter, struct qemu_plugin_insn *insn)
{
	qemu_plugin_register_vcpu_insn_exec_inline(insn, QEMU_PLUGIN_INLINE_ADD_U64,
						   &counter->runs, 1);
}

static inline __u64 counter_read(const struct counter *counter)
{
	return counter->runs;
}

static inline size_t insn_read(const struct qemu_plugin_insn *insn, void *bytes, size_t size)
{
	if (size > qemu_plugin_insn_size(insn))
		size = qemu_plugin_insn_size(insn);
	memcpy(bytes, qemu_plugin_insn_data(insn), size);
	return size;
}

#else

struct counter {
	qemu_plugin_u64 runs;
};

static inline void counter_attach(struct counter *counter, struct qemu_plugin_insn *insn)
{
	if (!counter->runs.score)
		counter->runs.score = qemu_plugin_scoreboard_new(sizeof(__u64));
	qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(insn, QEMU_PLUGIN_INLINE_ADD_U64,
							    counter->runs, 1);
}

static inline __u64 counter_read(const struct counter *counter)
{
	return qemu_plugin_u64_sum(counter->runs);
}

static inline size_t insn_read(const struct qemu_plugin_insn *insn, void *bytes, size_t size)
{
	return qemu_plugin_insn_data(insn, bytes, size);
}

#endif
#endif
