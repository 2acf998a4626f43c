// SPDX-License-Identifier: GPL-2.0
/* The guest's cgroups, and what their words come to before and after the write under way. */
#include "judge.h"

/* Keeps these identities apart from those of tasks.c. The trusted ones are odd. */
#define FIRST_DOMAIN	1000000000000ULL
#define AUTOMATIC	1

struct cgroup {
	unsigned int words;
	__u64 domain;		/* for its own "domain" */
	__u64 child_domain;	/* for its parent's "child-domains" */
};

static struct cgroup trees[NR_TIMES][ANNOUNCED_CGROUPS];
static __u64 last_domain = FIRST_DOMAIN, last_old_domain = FIRST_DOMAIN;
static unsigned int words_above;

void cgroups_set_words_above(unsigned int words)
{
	words_above = words;
}

unsigned int cgroups_flags(enum time when, int cgroup)
{
	unsigned int flags = words_above & (ON_ENTER | ON_LEAVE);

	for (; cgroup >= 0; cgroup = parent_cgroup(cgroup))
		flags |= trees[when][cgroup].words & (ON_ENTER | ON_LEAVE);
	return flags;
}

/* The nearest domain word decides. Returns a named domain, AUTOMATIC or 0. */
static __u64 resolve(enum time when, int cgroup)
{
	const struct cgroup *below = NULL;

	for (; cgroup >= 0; cgroup = parent_cgroup(cgroup)) {
		const struct cgroup *here = &trees[when][cgroup];

		if (below && here->words & WORD_CHILD_DOMAINS)
			return below->child_domain;
		if (here->words & WORD_DOMAIN)
			return here->domain;
		if (here->words & WORD_NO_DOMAIN)
			return 0;
		if (here->words & WORD_AUTO_DOMAINS)
			return AUTOMATIC;
		below = here;
	}
	return words_above & WORD_AUTO_DOMAINS ? AUTOMATIC : 0;
}

bool cgroups_automatic(enum time when, int cgroup)
{
	return resolve(when, cgroup) == AUTOMATIC;
}

/* Returns 0 for no named domain. */
__u64 cgroups_domain(enum time when, int cgroup)
{
	return cgroups_automatic(when, cgroup) ? 0 : resolve(when, cgroup);
}

bool cgroups_trusts(__u64 identity)
{
	return identity > FIRST_DOMAIN && identity <= last_domain && identity % 2;
}

static __u64 new_domain(bool trusted)
{
	last_domain += 2;
	return last_domain - trusted;
}

bool cgroups_write_creates(__u64 domain)
{
	return domain > last_old_domain;
}

void cgroups_begin_write(int cgroup, unsigned int words)
{
	struct cgroup *tree = trees[AFTER];
	unsigned int changed = words ^ tree[cgroup].words, added = words & changed;

	tree[cgroup].words = words;
	if (changed & (WORD_DOMAIN | WORD_TRUSTED))
		tree[cgroup].domain = new_domain(words & WORD_TRUSTED);
	for (int i = 0; i < ANNOUNCED_CGROUPS; i++) {
		if (added & WORD_CHILD_DOMAINS && parent_cgroup(i) == cgroup)
			tree[i].child_domain = new_domain(false);
	}
}

void cgroups_end_write(void)
{
	memcpy(trees[BEFORE], trees[AFTER], sizeof(trees[BEFORE]));
	last_old_domain = last_domain;
}

/* For a leaf that is removed, and then made again. */
void cgroups_renew(int cgroup)
{
	trees[AFTER][cgroup] = (struct cgroup){ .child_domain = new_domain(false) };
	cgroups_end_write();
}
