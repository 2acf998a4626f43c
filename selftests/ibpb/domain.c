// SPDX-License-Identifier: GPL-2.0
/*
 * The tests of trust domains give every process both flags. Every switch between
 * two processes then has a barrier, unless they are in the same domain.
 */
#include "action.h"
#include "domain.h"
#include "flags.h"
#include "machine.h"
#include "meter.h"

const char *domain_test_begin(struct meter *meter)
{
	const char *missing = pr_ibpb_missing() ?: meter_open(meter, meter_best_cpu());

	if (!missing)
		act(ADD_BOTH);
	return missing;
}

bool is_member(const struct meter *meter, struct peer *peer)
{
	return has_flags(peer, INSIDE) && have_one_number(NULL, peer) &&
	       meter_sees_cond(meter, peer, INSIDE_A_DOMAIN);
}

bool is_outsider(const struct meter *meter, struct peer *peer)
{
	if (!has_flags(peer, OUTSIDE))
		return false;

	/* There the count depends on whether @peer has a filter; flags_test checks it. */
	return filters_get_unreported_barriers() || meter_sees_cond(meter, peer, EVERY_SWITCH);
}
