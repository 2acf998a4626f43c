// SPDX-License-Identifier: GPL-2.0
/* Parses the kernel command line. */
#include <ctype.h>
#include <string.h>

#include "cmdline.h"
#include "files.h"
#include "mode.h"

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

		/* The kernel treats '-' as '_' in an option's name. */
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';

		if (!strcmp(name, "nospectre_v2")) {
			cmdline->v2_off = true;
		} else if (!strcmp(name, "nospectre_bhb")) {
			cmdline->nospectre_bhb = true;
		} else if (!strcmp(name, "spectre_bhb")) {
			cmdline->bhb_cond = value && !strcmp(value, "cond");
		} else if (!strcmp(name, "maxcpus")) {
			cmdline->maxcpus = true;
		} else if (!strcmp(name, "ibpb")) {
			cmdline->ibpb = ibpb_option_for_value(value ?: "");
		} else if (value && !strcmp(name, "mitigations")) {
			if (!strcmp(value, "off") || starts_with(value, "auto"))
				all_off = !strcmp(value, "off");
			cmdline->no_user_user = strstr(value, ",no_user_user");
		} else if (value && !strcmp(name, "spectre_v2_user")) {
			cmdline->x86_user_seccomp = starts_with(value, "seccomp");
		}
#ifdef __x86_64__
		/* Newer kernels let spectre_v2= and spectre_v2_user= override mitigations=off. */
		x86_v2_chosen |= starts_with(name, "spectre_v2");
#endif
	}

	cmdline->v2_off |= all_off && !x86_v2_chosen;
	cmdline->bhb_off = cmdline->nospectre_bhb || all_off;
}
