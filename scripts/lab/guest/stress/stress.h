/* SPDX-License-Identifier: GPL-2.0 */
/* The stress's tasks, and what each believes about itself from the documented rules. */
#ifndef STRESS_H
#define STRESS_H

#include <errno.h>
#include <stdbool.h>
#include <sys/wait.h>

#include "../lib/announce.h"
#include "../lib/measure.h"
#include "../lib/requests.h"

/*
 * The judge's task numbers are dealt out in advance. A family is a line of
 * processes, each with at most one child at a time.
 */
#define PROCESS_TASKS	4
#define GENERATIONS	4
#define FAMILY_TASKS	(PROCESS_TASKS * GENERATIONS)
#define MAX_FAMILIES	(ANNOUNCED_TASKS / FAMILY_TASKS)

#define PROGRAM		"/bin/stress"
#define WORLD_FD	100
#define CGROUPS_FD	101
#define LIFE_STEPS	40
#define MAX_EVENTS	40

/* The last two work in cgroups. */
enum load { PLAIN, NAMED, AUTOMATIC, NR_LOADS };

struct actor {
	unsigned int task;
	unsigned int random;
	unsigned int revocable;		/* flags */
	unsigned int permanent;
};

/* Changed only with @busy held. */
struct process {
	bool busy;
	bool in_domain;
	bool keeps_domain;		/* over an exec */
	bool launched;			/* has done so; quits when it requests protection */
	bool sealed;			/* has done a thing that works only once */
	bool filtered;
	bool diverged;			/* its threads' filters: TSYNC would fail */
	unsigned int synced;		/* flags that TSYNC gave to all */
	unsigned int nr_threads;	/* besides the first */
	pid_t child;
};

/*
 * A process as the administrator sees it. It holds its seat while it spawns or exits,
 * since the judge could not tell in which cgroup its child begins.
 */
struct seat {
	bool held;
	pid_t pid;			/* or 0, if it is not to be moved */
};

/* Shared by all, and mapped again after an exec. */
struct world {
	unsigned int standard_flags;	/* what the standard prctl and seccomp give */
	bool filters_ask;
	bool always;
	bool unaffected;		/* the CPU needs no barrier, and so shows no flags */
	bool standard_only;
	bool grants;			/* the administrator uses the word trusted */
	bool guests;			/* tasks run KVM guests */
	enum load load;
	unsigned int words_above;	/* those that the mode implies */
	bool changing;			/* held for a write, a move or a removal */
	long changes;			/* writes and moves so far */
	long families_done;
	struct seat seats[ANNOUNCED_TASKS / PROCESS_TASKS];
	long counts[MAX_EVENTS];
	struct {
		struct actor actor;
		struct process process;
	} over_exec[ANNOUNCED_TASKS];
};

/* state.c */
extern struct world *world;
extern struct process self;

long *count_of(const char *event);
long count(const char *event);
unsigned int draw(struct actor *actor, unsigned int below);
unsigned int flags_of(const struct actor *actor);
void announce_new(const struct actor *actor);
void announce_flags(const struct actor *actor);
void must(bool worked, const char *what);
bool in_cgroups(void);
bool try_lock(void);
void unlock(void);
void map_world(void);
void create_world(void);
void print_counts(void);

/* flags.c */
int request_barriers(unsigned long control);
void step_ask(struct actor *actor);
void step_unask(struct actor *actor);
void step_add(struct actor *actor);
void step_found(struct actor *actor);
void step_quit(struct actor *actor);
void step_drop_privilege(struct actor *actor);
void step_force(struct actor *actor);
void step_filter(struct actor *actor);
void step_lenient_sync(struct actor *actor);
void step_sync(struct actor *actor);
void step_check(struct actor *actor);
void step_run_guest(struct actor *actor);

/* automatic.c */
void create_programs(void);
void remove_programs(void);
const char *draw_program(struct actor *actor, enum exec_kind *kind);
void step_quit_automatic(struct actor *actor);

/* cgroups.c */
void enter_cgroups(const char *directory);
void remove_cgroups(void);
int open_cgroup(int cgroup);
bool try_hold_seat(unsigned int task);
void hold_seat(const struct actor *actor);
void release_seat(unsigned int task);
void set_movable(unsigned int task, pid_t pid);
bool try_begin_change(void);
void end_change(void);
void move_task(const struct actor *mover, unsigned int task, pid_t pid, int cgroup);
void step_await_change(struct actor *actor);
void run_administrator(struct actor admin, long families);

/* tasks.c */
void run_family(struct actor founder, long lives, long bare_forks);
void after_exec(unsigned int task);

#endif
