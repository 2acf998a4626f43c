/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of the counting plugin share. See docs/contributing.md. Calls go one
 * way: main.c, markers.c, window.c, the counting parts, and then the helpers.
 */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"

#define MAX_CPUS 64

/* For a mistake in the plugin's arguments; evaluates to false. */
#define complain(format, ...) \
	(fprintf(stderr, "plugin: " format "\n", ##__VA_ARGS__), false)

enum insn_kind {
	INSN_OTHER,
	INSN_CALL,
	INSN_INDIRECT_CALL,
	INSN_INDIRECT_JUMP,
	INSN_PMR_READ,
	INSN_PMR_WRITE,
	INSN_DAIF_READ,
	INSN_DAIF_WRITE,
	INSN_BPIALL,
	INSN_ICIALLU,
	INSN_FIRMWARE_CALL,
	INSN_DSB,
	INSN_TLB_FLUSH,
	INSN_WRMSR,
	NR_INSN_KINDS
};

struct insn {
	struct qemu_plugin_insn *handle;
	__u8 bytes[16];
	size_t size;
	__u64 pc;
	enum insn_kind kind;
	__u64 target;			/* of an INSN_CALL, or of a jump on x86 */
};

static inline __u32 le16_at(const __u8 *bytes)
{
	return bytes[0] | bytes[1] << 8;
}

static inline __u32 le32_at(const __u8 *bytes)
{
	return le16_at(bytes) | le16_at(bytes + 2) << 16;
}

static inline __s64 sign_extend(__u64 value, int bits)
{
	return (__s64)(value << (64 - bits)) >> (64 - bits);
}

/* An instruction is told from others like it by the function it stands in. */
struct barrier_site {
	const char *function;		/* a shell pattern */
	enum insn_kind kind;
	enum barrier_role {
		SWITCH_BARRIER,
		RSB_BARRIER,		/* counts as a SWITCH_BARRIER too */
		ERRATUM_FLUSH,
		BHB_BARRIER,
		FAULT_BARRIER,
		ASID_FLUSH,
		SPEC_CTRL_WRITE,
		GUEST_EXIT_BARRIER,
		NR_BARRIER_ROLES
	} role;
	const char *caller;		/* if set, other callers do not count */
};

/* arch-*.c */
struct arch {
	const char *name;
	bool (*in_kernel)(__u64 pc);
	void (*decode)(struct insn *insn);
	const struct barrier_site *sites;	/* the first match wins */
	/* For code outside the kernel, which has no symbols. May be NULL. */
	bool (*is_guest_exit_barrier)(const struct insn *previous, const struct insn *insn);
};

extern const struct arch arch_arm, arch_arm64, arch_x86;

/* symbols.c */
bool symbols_load(const char *path);
const char *symbol_at(__u64 pc);
bool symbol_matches(__u64 pc, const char *pattern);
bool symbol_starts(__u64 pc, const char *pattern);
bool symbol_address(const char *name, __u64 *address);

/* cpus.c: a callback that uses cpu_running() is registered with QEMU_PLUGIN_CB_R_REGS. */
void cpus_watch(qemu_plugin_id_t id);
unsigned int cpu_running(unsigned int given);

/* markers.c */
void markers_instrument(const struct insn *insn);

/* window.c */
void window_begin(void);
void window_end(void);
void window_totals(void);

/*
 * Each counting part has a _mark(), called when a window begins, and a
 * _report(), which gives the rise since then or, for the totals, since boot.
 */
struct tally {
	__u64 now;
	__u64 mark;
};

static inline __u64 tally_read(const struct tally *tally, bool total)
{
	return tally->now - (total ? 0 : tally->mark);
}

/* figures.c */
bool figures_open(const char *path);
void figures_flush(void);
void report(const char *scope, const char *key, __u64 value);
void tallies_mark(struct tally *tallies, int count);
void tallies_report(const char *scope, bool total, const char * const *keys,
		    const struct tally *tallies, int count);

/* barriers.c */
void barriers_instrument(const struct insn *insn, const struct arch *arch);
void barriers_instrument_guest_exit(const struct insn *insn);
void barriers_mark(void);
void barriers_report(const char *scope, bool total);

/* entries.c, for arm64 */
void entries_instrument(const struct insn *insn);
void entries_mark(void);
void entries_report(const char *scope, bool total);

/* profile.c */
struct site {
	struct site *next;
	__u64 pc;
	enum insn_kind kind;
	struct counter counter;
	__u64 mark;
};

extern bool profiling;
bool profile_address_output(const char *path);
void profile_instrument(const struct insn *insn);
void profile_mark(void);
void profile_report(const char *scope, bool total);

/* span.c */
bool span_add_edge(const char *place, bool opens);
bool span_complete(void);
void span_instrument(const struct insn *insn, struct site *site);
void span_mark(void);
void span_report(const char *scope, bool total);

#endif
