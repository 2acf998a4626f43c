// SPDX-License-Identifier: GPL-2.0
/* What the kernel command line asks for. */
#include <ctype.h>
#include <string.h>

#include "cmdline.h"
#include "files.h"
#include "uapi.h"

static const struct ibpb_option ibpb_options[] = {
	{ "always", MODE_ALWAYS, BOTH_WAYS, "always-on" },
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

static const struct ibpb_option *ibpb_option_for_value(const char *value)
{
	for (const struct ibpb_option *option = ibpb_options; option->value; option++) {
		if (!strcmp(value, option->value))
			return option;
	}
	return NULL;
}

/* Cuts the next word out of *@rest and drops its quotes. */
static char *next_word(char **rest)
{
	char *in = *rest + strspn(*rest, " \t\n");
	char *word = in, *out = in;
	bool quoted = false;

	if (!*in)
		return NULL;

	for (; *in && (quoted || !isspace((unsigned char)*in)); in++) {
		if (*in == '"')
			quoted = !quoted;
		else
			*out++ = *in;
	}
	*rest = *in ? in + 1 : in;
	*out = '\0';
	return word;
}

void cmdline_read(struct cmdline *cmdline)
{
	char text[8192], *rest = text, *value;
	bool all_off = false, x86_v2_chosen = false;

	memset(cmdline, 0, sizeof(*cmdline));
	read_file("/proc/cmdline", text, sizeof(text));

	while ((value = next_word(&rest)) && strcmp(value, "--")) {
		char *name = strsep(&value, "=");

		/* The kernel takes '-' for '_' in an option's name. */
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';

		if (!strcmp(name, "nospectre_v2")) {
			cmdline->v2_off = true;
		} else if (!strcmp(name, "nospectre_bhb")) {
			cmdline->bhb_off = true;
		} else if (!strcmp(name, "ibpb")) {
			cmdline->has_ibpb = true;
			cmdline->ibpb = ibpb_option_for_value(value ?: "");
		} else if (value && !strcmp(name, "mitigations")) {
			if (!strcmp(value, "off") || starts_with(value, "auto"))
				all_off = !strcmp(value, "off");
		} else if (value && !strcmp(name, "spectre_v2_user")) {
			cmdline->x86_user_seccomp = starts_with(value, "seccomp");
		}
#ifdef __x86_64__
		/* Newer kernels let spectre_v2= and spectre_v2_user= override mitigations=off. */
		x86_v2_chosen |= starts_with(name, "spectre_v2");
#endif
	}

	cmdline->v2_off |= all_off && !x86_v2_chosen;
	cmdline->bhb_off |= all_off;
}
