// SPDX-License-Identifier: GPL-2.0
/* Works out the barrier's mode from the spectre_v2 report. */
#include <errno.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/utsname.h>

#include "../kselftest.h"
#include "action.h"
#include "files.h"
#include "machine.h"

struct machine machine;

bool report_has(const char *text)
{
	return strstr(machine.report, text);
}

static enum arch kernel_arch(void)
{
	/* Under linux32, uname() would hide a 64-bit kernel. */
	int persona = personality(PER_LINUX);
	struct utsname name;

	uname(&name);
	personality(persona);

	if (starts_with(name.machine, "aarch64"))
		return ARCH_ARM64;
	if (starts_with(name.machine, "arm"))
		return ARCH_ARM;
	if (!strstr(name.machine, "86"))
		ksft_exit_skip("needs arm, arm64 or x86, not %s\n", name.machine);
	return ARCH_X86;
}

static void read_report(void)
{
	static const char label[] = "; IBPB: ";
	int err = read_file(REPORT_FILE, machine.report, sizeof(machine.report));
	const char *field;

	if (err)
		ksft_exit_skip("needs %s: %s\n", REPORT_FILE, strerror(-err));
	machine.report[strcspn(machine.report, "\n")] = '\0';

	field = strstr(machine.report, label);
	if (field) {
		field += strlen(label);
		snprintf(machine.ibpb_field, sizeof(machine.ibpb_field), "%.*s",
			 (int)strcspn(field, ";"), field);
	}
}

/* A line that complains of BHB or eBPF says nothing about the barrier. */
static bool report_hides_mode(void)
{
	return !machine.ibpb_field[0] &&
	       (report_has("eBPF") || starts_with(machine.report, "Vulnerable: BHB"));
}

static void guess_hidden_mode(void)
{
	const struct ibpb_option *option = machine.cmdline.ibpb;
	int state = act(SPEC_GET);

	if (state < 0 || state == PR_SPEC_DISABLE) {
		machine.mode = MODE_ALWAYS;
	} else if (state == PR_SPEC_NOT_AFFECTED) {
		machine.mode = MODE_SAFE;
	} else if (state == PR_SPEC_ENABLE) {
		machine.mode = MODE_OFF;
	} else if (option && machine.has_policy) {
		machine.mode = option->mode;
		machine.directions = option->directions;
	} else {
		machine.mode = MODE_COND;
	}
}

static void find_mode(void)
{
	const struct ibpb_option *option = ibpb_option_for_report(machine.ibpb_field);

	machine.directions = BOTH_WAYS;
	if (report_has("Mitigation: CSV2") || report_has("Mitigation: History overwrite") ||
	    !strcmp(machine.report, "Not affected")) {
		machine.mode = MODE_SAFE;
	} else if (option) {
		machine.mode = option->mode;
		machine.directions = option->directions;
	} else if (report_hides_mode()) {
		guess_hidden_mode();
	} else if (machine.arch == ARCH_X86 || starts_with(machine.report, "Vulnerable")) {
		machine.mode = MODE_OFF;
	} else {
		machine.mode = MODE_ALWAYS;
	}
}

/* On x86 the prctl is as flexible as the more flexible of IBPB and STIBP. */
static void add_x86_user_modes(void)
{
	bool seccomp = machine.cmdline.x86_user_seccomp;

	if (machine.mode == MODE_COND && seccomp && !machine.has_policy)
		machine.mode = MODE_SECCOMP;
	machine.prctl_mode = machine.mode;

	if (report_has("STIBP: conditional") && machine.mode != MODE_SECCOMP)
		machine.prctl_mode = seccomp ? MODE_SECCOMP : MODE_COND;
	else if (machine.mode == MODE_OFF &&
		 (report_has("STIBP: forced") || report_has("STIBP: always-on")))
		machine.prctl_mode = MODE_ALWAYS;
}

static void __attribute__((constructor)) machine_probe(void)
{
	int flags = act(IBPB_GET);

	machine.arch = kernel_arch();
	machine.has_pr_ibpb = flags != -EINVAL;
	machine.has_policy = flags >= 0;
	sched_getaffinity(0, sizeof(machine.cpus), &machine.cpus);
	cmdline_read(&machine.cmdline);
	read_report();

	find_mode();
	machine.prctl_mode = machine.mode;
	if (machine.arch == ARCH_X86)
		add_x86_user_modes();
}
