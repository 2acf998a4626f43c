// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the mode in effect. The ibpb_mode file says which mode was selected, and
 * the spectre_v2 report whether the barrier is needed and works.
 */
#include <errno.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/utsname.h>

#include "../kselftest.h"
#include "action.h"
#include "files.h"
#include "machine.h"
#include "uapi.h"

struct machine machine;

bool report_has(const char *text)
{
	return strstr(machine.report, text);
}

bool report_begins(const char *text)
{
	return starts_with(machine.report, text);
}

bool filters_get_unreported_barriers(void)
{
	return machine.arch != ARCH_X86 && machine.mode == MODE_OFF && machine.selected &&
	       machine.selected->mode == MODE_SECCOMP;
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

/* A line about BHB or eBPF replaces the one that would describe the barrier. */
static bool report_omits_barrier(void)
{
	return !machine.ibpb_field[0] && (report_has("eBPF") || report_begins("Vulnerable: BHB"));
}

static bool barrier_is_unneeded(void)
{
	if (report_omits_barrier())
		return act(SPEC_GET) == PR_SPEC_NOT_AFFECTED;

	return !strcmp(machine.report, "Not affected") || report_begins("Mitigation: CSV2") ||
	       report_begins("Mitigation: History overwrite");
}

static bool barrier_is_missing(void)
{
	if (report_omits_barrier())
		return act(SPEC_GET) == PR_SPEC_ENABLE;

	/* An x86 line has no IBPB field if the CPU lacks the feature. */
	if (machine.arch == ARCH_X86)
		return !machine.ibpb_field[0] || !strcmp(machine.ibpb_field, "disabled");
	return report_begins("Vulnerable");
}

/* For a kernel without ibpb_mode, and for x86 without ibpb=. */
static const struct ibpb_option *guess_option(void)
{
	const struct ibpb_option *option = ibpb_option_for_report(machine.ibpb_field);
	int state = act(SPEC_GET);

	if (option)
		return option;
	if (!report_omits_barrier() || state < 0 || state == PR_SPEC_DISABLE)
		return ibpb_option_for_value("always");
	if (machine.cmdline.ibpb && machine.policy_in_use)
		return machine.cmdline.ibpb;
	return ibpb_option_for_value("cond");
}

static void find_mode(void)
{
	const struct ibpb_option *option;

	machine.directions = BOTH_WAYS;
	if (barrier_is_unneeded()) {
		machine.mode = MODE_UNNEEDED;
	} else if (barrier_is_missing()) {
		machine.mode = MODE_OFF;
	} else {
		option = machine.selected ?: guess_option();
		machine.mode = option->mode;
		machine.directions = option->directions;
		machine.implied_flags = option->mode == MODE_DOMAINS ? CGROUP_BOTH_WAYS : 0;
	}
}

/* On x86 the standard prctl is conditional if either IBPB or STIBP is. */
static void add_x86_user_modes(void)
{
	bool seccomp = machine.cmdline.x86_user_seccomp;

	if (machine.mode == MODE_COND && seccomp && !machine.policy_in_use)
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

	read_file(MODE_FILE, machine.ibpb_mode, sizeof(machine.ibpb_mode));
	machine.ibpb_mode[strcspn(machine.ibpb_mode, "\n")] = '\0';
	machine.selected = ibpb_option_for_value(machine.ibpb_mode);

	machine.arch = kernel_arch();
	machine.has_policy = machine.ibpb_mode[0] || flags != -EINVAL;
	machine.policy_in_use = machine.selected || flags >= 0;
	sched_getaffinity(0, sizeof(machine.cpus), &machine.cpus);
	cmdline_read(&machine.cmdline);
	read_report();

	find_mode();
	machine.prctl_mode = machine.mode;
	if (machine.arch == ARCH_X86)
		add_x86_user_modes();

	/* The tests expect to start in no domain. This quits an automatic one, with no mark. */
	act(KEEP_SECUREBITS);
}
