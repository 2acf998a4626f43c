/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tests of trust domains give every process both flags. Two of them then
 * have a barrier on each switch, unless they share an identity.
 */
#ifndef SELFTESTS_IBPB_DOMAIN_H
#define SELFTESTS_IBPB_DOMAIN_H

#include "flags.h"
#include "meter.h"

#define OUTSIDE		BOTH_WAYS
#define INSIDE		(BOTH_WAYS | PR_IBPB_IN_DOMAIN)

/* Returns NULL, or the reason to skip the test. */
static inline const char *domain_test_begin(struct meter *meter)
{
	const char *missing = pr_ibpb_missing() ?: meter_open(meter, meter_best_cpu());

	if (!missing)
		act(ADD_BOTH);
	return missing;
}

/* Is @peer in the caller's domain, by its own account and by the counter? */
static inline bool is_member(const struct meter *meter, struct peer *peer)
{
	return has_flags(peer, INSIDE) && meter_sees_cond(meter, peer, NO_SWITCH);
}

static inline bool is_alone(const struct meter *meter, struct peer *peer)
{
	return has_flags(peer, OUTSIDE) && meter_sees_cond(meter, peer, EVERY_SWITCH);
}

#endif
