// SPDX-License-Identifier: GPL-2.0
/* The values of ibpb=. */
#include <string.h>

#include "mode.h"
#include "uapi.h"

static const struct ibpb_option ibpb_options[] = {
	{ "always", MODE_ALWAYS, BOTH_WAYS, "always-on" },
	{ "domains", MODE_DOMAINS, BOTH_WAYS, "conditional (domains)" },
	{ "off", MODE_OFF, 0, "disabled" },
	{ "cond", MODE_COND, BOTH_WAYS, "conditional" },
	{ "cond,enter", MODE_COND, PR_IBPB_ON_ENTER, "conditional (enter)" },
	{ "cond,leave", MODE_COND, PR_IBPB_ON_LEAVE, "conditional (leave)" },
	{ "seccomp", MODE_SECCOMP, BOTH_WAYS, "conditional (seccomp)" },
	{ "seccomp,enter", MODE_SECCOMP, PR_IBPB_ON_ENTER, "conditional (seccomp, enter)" },
	{ "seccomp,leave", MODE_SECCOMP, PR_IBPB_ON_LEAVE, "conditional (seccomp, leave)" },
	{}
};

const struct ibpb_option *ibpb_option_for_report(const char *field)
{
	for (const struct ibpb_option *option = ibpb_options; option->value; option++) {
		if (!strcmp(field, option->report))
			return option;
	}
	return NULL;
}

const struct ibpb_option *ibpb_option_for_value(const char *value)
{
	for (const struct ibpb_option *option = ibpb_options; option->value; option++) {
		if (!strcmp(value, option->value))
			return option;
	}
	return NULL;
}

bool is_conditional(enum mode mode)
{
	return mode == MODE_COND || mode == MODE_SECCOMP || mode == MODE_DOMAINS;
}
