/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exposure judge: tasks.c follows who is who, members.c, automatic.c and cgroups.c
 * add what cgroups give, and judge.c holds the tasks to the promise.
 */
#ifndef JUDGE_H
#define JUDGE_H

#include "../guest/lib/announcement.h"
#include "plugin.h"

#define CANDIDATES	5

/* While calls change an identity, it is any of these that are not 0. */
struct identity {
	__u64 may_be[CANDIDATES];
};

/* A task, at a moment when it ran user code. */
struct run {
	unsigned int task;
	__u64 space;
	struct identity identity;
	unsigned int flags;
	bool automatic;		/* it is surely in an automatic domain */
};

/* tasks.c */
bool tasks_update(enum announcement what, unsigned int task, unsigned int argument);
void tasks_describe(unsigned int task, struct run *run);

/* cgroups.c */
enum time { BEFORE, AFTER, NR_TIMES };

unsigned int cgroups_flags(enum time when, int cgroup);
__u64 cgroups_domain(enum time when, int cgroup);
bool cgroups_automatic(enum time when, int cgroup);
bool cgroups_trusts(__u64 identity);
void cgroups_set_words_above(unsigned int words);
bool cgroups_write_creates(__u64 domain);
void cgroups_begin_write(int cgroup, unsigned int words);
void cgroups_end_write(void);
void cgroups_renew(int cgroup);

/* members.c */
struct standing {
	__u64 space;
	int cgroup[NR_TIMES];
	int named;
	bool opted_out;
};

struct standing members_standing(unsigned int task);
bool members_update(enum announcement what, unsigned int task, unsigned int argument);
bool members_will_change(unsigned int task);
bool members_in_exec(unsigned int task);
void members_describe(struct run *run);

/* automatic.c */
bool automatic_update(enum announcement what, unsigned int task, unsigned int argument);
bool automatic_will_change(unsigned int task);
void automatic_describe(struct run *run);
void automatic_mark(void);
void automatic_report(const char *scope, bool total);

/* judge.c */
extern bool judging;
void judge_announcement(unsigned int cpu, unsigned int value);
void judge_barrier(unsigned int cpu);
void judge_entry(unsigned int cpu, bool has_looped);
void judge_switch(unsigned int cpu);
void judge_mark(void);
void judge_report(const char *scope, bool total);

#endif
