// SPDX-License-Identifier: GPL-2.0
/* What the stress's tasks share, and the helpers that all steps use. */
#include <assert.h>
#include <sys/mman.h>

#include "stress.h"

/* What the stress reports having done. A left_* counts only with several threads. */
static const char * const events[] = {
	"processes", "threads", "vforks", "execs", "kept_execs", "migrations", "hotplugs",
	"asks", "unasks", "adds", "syncs", "resyncs", "domains",
	"left_quit", "left_setuid", "left_setgid", "left_undumpable", "left_filter",
	"left_sync", "left_force", "left_ask", "left_exec", "checks", "errors",
	"writes", "moves", "removals", "clones_into", "vforks_into", "stays",
	"sharers", "spawn_moves", "guests",
};

static_assert(ARRAY_SIZE(events) <= MAX_EVENTS, "no room for the counts");

struct world *world;
struct process self;

long *count_of(const char *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (!strcmp(events[i], event))
			return &world->counts[i];
	}
	errx(1, "no such event: %s", event);
}

long count(const char *event)
{
	return __atomic_add_fetch(count_of(event), 1, __ATOMIC_RELAXED);
}

unsigned int draw(struct actor *actor, unsigned int below)
{
	return rand_r(&actor->random) % below;
}

unsigned int flags_of(const struct actor *actor)
{
	return world->always ? ON_ENTER | ON_LEAVE : actor->revocable | actor->permanent;
}

void announce_new(const struct actor *actor)
{
	announce(IS_NEW, actor->task, 0);
	announce(HAS_WORDS_ABOVE, actor->task, world->words_above);
}

void announce_flags(const struct actor *actor)
{
	announce(HAS_FLAGS, actor->task, flags_of(actor));
}

void must(bool worked, const char *what)
{
	if (!worked && count("errors") <= 10)
		dprintf(STDERR_FILENO, "stress: %s went wrong (errno %d)\n", what, errno);
}

bool in_cgroups(void)
{
	return world->load != PLAIN;
}

bool try_lock(void)
{
	return !__atomic_test_and_set(&self.busy, __ATOMIC_ACQUIRE);
}

void unlock(void)
{
	__atomic_clear(&self.busy, __ATOMIC_RELEASE);
}

void map_world(void)
{
	world = mmap(NULL, sizeof(*world), PROT_READ | PROT_WRITE, MAP_SHARED, WORLD_FD, 0);
	if (world == MAP_FAILED)
		err(1, "cannot map the shared counts");
}

void create_world(void)
{
	FILE *file = tmpfile();

	if (!file || dup2(fileno(file), WORLD_FD) < 0 || ftruncate(WORLD_FD, sizeof(*world)))
		err(1, "cannot create a temporary file");
	map_world();
}

void print_counts(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		printf(" %s=%ld", events[i], world->counts[i]);
}
