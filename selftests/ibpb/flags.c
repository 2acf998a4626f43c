// SPDX-License-Identifier: GPL-2.0
/* The answers that PR_IBPB must give on this machine. */
#include "../kselftest.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "peer.h"
#include "uapi.h"

int flags_in_force(int flags)
{
	if (is_conditional(machine.mode))
		return flags | machine.implied_flags;
	return machine.mode == MODE_ALWAYS ? BOTH_WAYS | (flags & CGROUP_BOTH_WAYS) : 0;
}

unsigned long long domain_number(struct peer *peer)
{
	return strtoull(status_field(peer ? peer->tid : getpid(), "IBPB_Domain"), NULL, 10);
}

bool have_one_number(struct peer *first, struct peer *second)
{
	if (domain_number(first) == domain_number(second))
		return true;

	ksft_print_msg("domains %llu and %llu differ\n",
		       domain_number(first), domain_number(second));
	return false;
}

bool have_two_numbers(struct peer *first, struct peer *second)
{
	/* Where no domain is in force, has_flags() expects 0 for both. */
	if (!machine.policy_in_use || !is_conditional(machine.mode) ||
	    domain_number(first) != domain_number(second))
		return true;

	ksft_print_msg("both are in domain %llu\n", domain_number(first));
	return false;
}

/* A task's own request can add the word "stibp", which stibp_test checks. */
static const char *barrier_words(struct peer *peer)
{
	static char words[64];
	char *stibp;

	snprintf(words, sizeof(words), "%s", status_field(peer ? peer->tid : getpid(), "IBPB"));
	stibp = strstr(words, "stibp");
	if (!stibp || machine.arch != ARCH_X86)
		return words;
	if (stibp == words)
		return "none";

	stibp[-1] = '\0';
	return words;
}

bool has_flags(struct peer *peer, int flags)
{
	static const char * const names[] = {
		"none", "enter", "leave", "enter leave",
		"domain", "enter domain", "leave domain", "enter leave domain",
	};
	int want = flags_in_force(flags);
	int seen = peer ? peer_act(peer, IBPB_GET) : act(IBPB_GET);
	unsigned long long number = domain_number(peer);
	const char *status = barrier_words(peer);
	/* The line does not tell a cgroup's flags from the task's own. */
	const char *name = names[(want | want / PR_IBPB_CGROUP_ENTER) % ARRAY_SIZE(names)];

	if (!machine.policy_in_use) {
		want = -ENXIO;
		name = "(missing)";
	}

	if (seen == want && !strcmp(status, name) && !number == !strstr(name, "domain"))
		return true;

	ksft_print_msg("flags are %d \"%s\" in domain %llu, not %d \"%s\"\n",
		       seen, status, number, want, name);
	return false;
}

const char *pr_ibpb_missing(void)
{
	if (!machine.has_policy)
		return "needs a kernel with CONFIG_IBPB_POLICY";
	if (!machine.policy_in_use)
		return "needs ibpb= on x86";
	if (act(IBPB_GET) & ~flags_in_force(0))
		return "needs a parent that has no flags and no domain";
	return NULL;
}
