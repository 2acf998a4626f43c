// SPDX-License-Identifier: GPL-2.0
/* A subtree of cgroups for one test, with the peers that run in it. */
#include "../kselftest.h"
#include "cgroup.h"
#include "flags.h"
#include "machine.h"
#include "sandbox.h"

bool has_rate(struct sandbox *box, struct peer *first, struct peer *second, enum rate conditional)
{
	/* There the count depends on the peers' own requests; other tests check it. */
	if (!machine.policy_in_use || filters_get_unreported_barriers())
		return true;
	return meter_sees_between(&box->meter, first, second, conditional);
}

const char *sandbox_open(struct sandbox *box)
{
	const char *missing;

	memset(box, 0, sizeof(*box));
	if (!machine.has_policy || (machine.policy_in_use && pr_ibpb_missing()))
		return pr_ibpb_missing();

	missing = meter_open(&box->meter, meter_best_cpu());
	if (missing)
		return missing;

	box->root = cgroup_open_root();
	if (box->root < 0)
		return "needs cgroup v2";
	if (strcmp(cgroup_words(box->root), "none\n") && cgroup_words(box->root)[0])
		return "needs a root cgroup whose cgroup.ibpb is none";

	snprintf(box->name, sizeof(box->name), "ibpb-test-%d", getpid());
	box->base = cgroup_make(box->root, box->name);
	if (box->base < 0)
		return "needs to create a cgroup";

	/* This hides the auto-domains that ibpb=domains implies. */
	set_words(box->base, "no-domain");
	box->top = cgroup_make(box->base, "top");
	box->a = cgroup_make(box->top, "a");
	box->b = cgroup_make(box->top, "b");
	box->a1 = cgroup_make(box->a, "1");
	box->a2 = cgroup_make(box->a, "2");
	box->program = peer_open_program();
	for (size_t i = 0; i < ARRAY_SIZE(box->peers); i++)
		peer_prepare(&box->peers[i]);
	return NULL;
}

bool sandbox_close(struct sandbox *box)
{
	/* A test that is skipped has none. */
	if (box->base <= 0)
		return true;

	meter_close(&box->meter);
	return !cgroup_write(box->top, "cgroup.kill", "1") && cgroup_remove(box->root, box->name);
}

/* Do not leave peers and cgroups behind. */
static void __noreturn give_up(struct sandbox *box, const char *what, int err)
{
	ksft_print_msg("cannot %s a peer: %s\n", what, strerror(-err));
	sandbox_close(box);
	exit(KSFT_FAIL);
}

struct peer *spawn(struct sandbox *box, struct peer *parent, enum spawn how, int cgroup)
{
	struct peer *peer = &box->peers[box->nr_peers];
	int err = -ENOSPC;

	if (box->nr_peers++ < ARRAY_SIZE(box->peers))
		err = peer_spawn(parent, peer, how, cgroup);
	if (err)
		give_up(box, "spawn", err);
	return peer;
}

struct peer *start(struct sandbox *box, int cgroup)
{
	struct peer *peer = spawn(box, NULL, BY_FORK, cgroup);
	int err = peer_exec(peer, box->program);

	if (err)
		give_up(box, "execute", err);
	return peer;
}
