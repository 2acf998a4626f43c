// SPDX-License-Identifier: GPL-2.0
/* Which peers are in a cgroup's domain, and in the same one. */
#include "cgroup.h"
#include "flags.h"
#include "machine.h"
#include "members.h"
#include "uapi.h"

struct sandbox box;

bool is_in(struct peer *peer)
{
	return has_flags(peer, CGROUP_BOTH_WAYS | PR_IBPB_CGROUP_DOMAIN);
}

bool is_out(struct peer *peer)
{
	int own = peer_act(peer, IBPB_GET) & (BOTH_WAYS | PR_IBPB_IN_DOMAIN);

	return has_flags(peer, CGROUP_BOTH_WAYS | own);
}

bool together(struct peer *first, struct peer *second)
{
	return is_in(first) && is_in(second) && have_one_number(first, second) &&
	       has_rate(&box, first, second, INSIDE_A_DOMAIN);
}

bool in_two_domains(struct peer *first, struct peer *second)
{
	return is_in(first) && is_in(second) && have_two_numbers(first, second) &&
	       has_rate(&box, first, second, EVERY_SWITCH);
}

bool alone(struct peer *peer, struct peer *other)
{
	return is_out(peer) && has_rate(&box, peer, other, EVERY_SWITCH);
}

struct peer *fork_from(struct peer *parent)
{
	return spawn(&box, parent, BY_FORK, SAME_CGROUP);
}

struct peer *thread_of(struct peer *peer)
{
	return spawn(&box, peer, BY_THREAD, SAME_CGROUP);
}

bool execs(struct peer *peer)
{
	return !peer_exec(peer, box.program);
}

bool move(struct peer *peer, int cgroup)
{
	return !cgroup_move(cgroup, "cgroup.procs", peer);
}

bool filter_is_a_request(void)
{
	return machine.mode == MODE_SECCOMP || machine.prctl_mode == MODE_SECCOMP;
}
