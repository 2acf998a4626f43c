// SPDX-License-Identifier: GPL-2.0
/* from= and to=: count what a CPU runs between two places in the kernel. */
#include "plugin.h"

#define MAX_EDGES	256
#define AFTER		"after:"

struct edge {
	__u64 address;
	bool opens;
	bool is_callee;		/* the edges are where calls to it return */
};

static struct edge edges[MAX_EDGES];
static int nr_edges;
static bool has_from, has_to;
static bool inside[MAX_CPUS];

enum { PASSES, INSNS, CALLS, INDIRECT_CALLS, NR_TALLIES };

static const char * const keys[NR_TALLIES] = {
	"spans", "span_insns", "span_calls", "span_indirect_calls"
};

static struct tally tallies[NR_TALLIES];

static bool add_edge(struct edge edge)
{
	for (int i = 0; i < nr_edges; i++) {
		if (edges[i].address == edge.address && edges[i].opens == edge.opens &&
		    edges[i].is_callee == edge.is_callee)
			return true;
	}
	if (nr_edges == MAX_EDGES)
		return complain("from= and to= name more than %d places", MAX_EDGES);
	edges[nr_edges++] = edge;
	return true;
}

bool span_add_edge(const char *place, bool opens)
{
	struct edge edge = { .opens = opens };
	char *end;

	edge.is_callee = !strncmp(place, AFTER, strlen(AFTER));
	if (edge.is_callee)
		place += strlen(AFTER);

	if (!strncmp(place, "0x", 2)) {
		edge.address = strtoull(place, &end, 16);
		if (*end)
			return complain("\"%s\" is not an address", place);
	} else if (!symbol_address(place, &edge.address)) {
		return complain("the kernel has no function \"%s\"", place);
	}
	has_from |= opens;
	has_to |= !opens;
	return add_edge(edge);
}

bool span_complete(void)
{
	if (has_from != has_to || (has_from && !profiling))
		return complain("from= and to= need each other, and profile=on");
	return true;
}

/* Edges are looked up now: a return address may be translated before its call is. */
static void insn_runs(unsigned int given, void *data)
{
	unsigned int cpu = cpu_running(given);
	const struct site *site = data;

	for (int i = 0; i < nr_edges; i++) {
		if (edges[i].address != site->pc || edges[i].is_callee)
			continue;
		tallies[PASSES].now += inside[cpu] && !edges[i].opens;
		inside[cpu] = edges[i].opens;
	}
	if (!inside[cpu])
		return;

	tallies[INSNS].now++;
	tallies[CALLS].now += site->kind == INSN_CALL || site->kind == INSN_INDIRECT_CALL;
	tallies[INDIRECT_CALLS].now += site->kind == INSN_INDIRECT_CALL;
}

void span_instrument(const struct insn *insn, struct site *site)
{
	if (!has_from)
		return;

	for (int i = 0; insn->kind == INSN_CALL && i < nr_edges; i++) {
		struct edge back = { .address = insn->pc + insn->size, .opens = edges[i].opens };

		if (edges[i].is_callee && edges[i].address == insn->target && !add_edge(back))
			exit(EXIT_FAILURE);
	}
	qemu_plugin_register_vcpu_insn_exec_cb(insn->handle, insn_runs,
					       QEMU_PLUGIN_CB_R_REGS, site);
}

void span_mark(void)
{
	tallies_mark(tallies, NR_TALLIES);
}

void span_report(const char *scope, bool total)
{
	if (has_from)
		tallies_report(scope, total, keys, tallies, NR_TALLIES);
}
