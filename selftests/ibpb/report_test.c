// SPDX-License-Identifier: GPL-2.0
/*
 * The spectre_v2 and ibpb_mode files in sysfs: their format, and their agreement
 * with each other, the CPU parts, the kernel log, the command line and the
 * barrier counter.
 */
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "files.h"
#include "machine.h"
#include "meter.h"
#include "parts.h"
#include "peer.h"

#define AT_BOOT		"Vulnerable: Disabled at boot"
#define NOT_BUILT	"Vulnerable: Not built in"
#define IBE_CLEAR	"Vulnerable: Firmware left IBE clear"
#define NO_CALL		"Vulnerable: Firmware lacks ARCH_WORKAROUND_1"
#define NO_PSCI		"Vulnerable: Kernel built without PSCI"
#define UNKNOWN_CPU	"Vulnerable: Unknown CPU"
#define BHB_AT_BOOT	"Vulnerable: BHB mitigation disabled at boot"
#define BHB_NOT_BUILT	"Vulnerable: BHB mitigation not built in"
#define BHB_NO_VECTORS	"Vulnerable: BHB vectors could not be installed"
#define EBPF		"Vulnerable: Unprivileged eBPF enabled"

/* This may follow a reason that is about variant 2. */
#define ALSO_BHB	"; BHB disabled at boot"

static const char * const v2_reasons[] = {
	AT_BOOT, NOT_BUILT, IBE_CLEAR, NO_CALL, NO_PSCI, UNKNOWN_CPU,
};

static bool has_known_reason(void)
{
	static const char * const other_reasons[] = {
		BHB_AT_BOOT, BHB_NOT_BUILT, BHB_NO_VECTORS, EBPF,
	};

	for (size_t i = 0; i < ARRAY_SIZE(v2_reasons); i++) {
		if (report_begins(v2_reasons[i])) {
			const char *rest = machine.report + strlen(v2_reasons[i]);

			return !*rest || !strcmp(rest, ALSO_BHB);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(other_reasons); i++) {
		if (!strcmp(machine.report, other_reasons[i]))
			return true;
	}
	return false;
}

TEST(form)
{
	char text[sizeof(machine.report)];

	TH_LOG("spectre_v2: %s", machine.report);
	ASSERT_EQ(0, read_file(REPORT_FILE, text, sizeof(text)));
	EXPECT_STREQ("\n", text + strlen(machine.report));

	EXPECT_TRUE(!strcmp(machine.report, "Not affected") ||
		    report_begins("Mitigation: ") || report_begins("Vulnerable"));

	EXPECT_TRUE(!machine.ibpb_field[0] || ibpb_option_for_report(machine.ibpb_field));

	/* x86 has fields such as "BHI: Vulnerable", and gives no reasons. */
	if (machine.arch == ARCH_X86)
		return;

	if (report_begins("Mitigation: "))
		EXPECT_FALSE(report_has("Vulnerable"));
	if (report_begins("Vulnerable"))
		EXPECT_TRUE(has_known_reason());
}

/* The file exists exactly if the kernel has the policy, and any user may read it. */
TEST(mode_file_form)
{
	char text[sizeof(machine.ibpb_mode)];
	struct stat file;

	ASSERT_EQ(machine.has_policy, !stat(MODE_FILE, &file));
	if (!machine.has_policy)
		return;

	TH_LOG("ibpb_mode: %s", machine.ibpb_mode);
	EXPECT_EQ(0444, file.st_mode & 07777);
	ASSERT_EQ(0, read_file(MODE_FILE, text, sizeof(text)));
	EXPECT_STREQ("\n", text + strlen(machine.ibpb_mode));

	if (machine.arch == ARCH_X86 && !machine.cmdline.ibpb) {
		EXPECT_STREQ("arch", machine.ibpb_mode);
		return;
	}
	EXPECT_TRUE(!!machine.selected);
}

/* Where the barrier works and the report describes it, both files give one mode. */
TEST(agrees_with_mode_file)
{
	const struct ibpb_option *option = machine.selected;
	bool is_x86 = machine.arch == ARCH_X86;

	if (!option) {
		/* Only ibpb= has a mode or a direction to show in brackets. */
		EXPECT_FALSE(!!strchr(machine.ibpb_field, '('));
	} else if (is_x86) {
		EXPECT_TRUE(!machine.ibpb_field[0] || !strcmp(option->report, machine.ibpb_field));
	} else if (machine.mode == MODE_UNNEEDED || !report_begins("Mitigation: ")) {
		EXPECT_STREQ("", machine.ibpb_field);
	} else {
		EXPECT_NE(MODE_OFF, option->mode);
		EXPECT_STREQ(is_conditional(option->mode) ? option->report : "",
			     machine.ibpb_field);
	}
}

/* The name that a 32-bit kernel gives to the methods that these parts need. */
static const char *arm_method(unsigned int facts)
{
	if (facts & PART_CSV2)
		facts |= PART_FIRMWARE;

	switch (facts & (PART_BPIALL | PART_ICIALLU | PART_FIRMWARE | PART_LOOP)) {
	case PART_BPIALL:
		return "Mitigation: Branch predictor hardening";
	case PART_FIRMWARE:
		return "Mitigation: Firmware call";
	case PART_LOOP:
		return "Mitigation: History overwrite";
	default:
		return "Mitigation: Multiple mitigations";
	}
}

static bool x86_has_bug(void)
{
	char cpuinfo[8192];

	read_file("/proc/cpuinfo", cpuinfo, sizeof(cpuinfo));
	return strstr(cpuinfo, " spectre_v2");
}

TEST(agrees_with_cpu_part)
{
	unsigned int facts;

	if (machine.arch == ARCH_X86) {
		EXPECT_EQ(x86_has_bug(), machine.mode != MODE_UNNEEDED);
		return;
	}

	if (sysconf(_SC_NPROCESSORS_ONLN) != sysconf(_SC_NPROCESSORS_CONF) &&
	    !part_facts_of_all_cpus() && machine.mode != MODE_UNNEEDED)
		SKIP(return, "needs all CPUs online, to see the affected ones");

	facts = part_facts_of_all_cpus();
	if (!facts)
		EXPECT_STREQ("Not affected", machine.report);
	if (facts & (PART_BPIALL | PART_ICIALLU | PART_BHB | PART_UNKNOWN))
		EXPECT_STRNE("Not affected", machine.report);

	/* Firmware may declare its CPU unaffected, which drops that method. */
	if (machine.arch == ARCH_ARM && report_begins("Mitigation: ")) {
		EXPECT_TRUE(report_begins(arm_method(facts)) ||
			    report_begins(arm_method(facts & ~(PART_FIRMWARE | PART_CSV2))))
			TH_LOG("\"%s\" is not \"%s\"", machine.report, arm_method(facts));
	}

	if (report_begins(IBE_CLEAR))
		EXPECT_TRUE(facts & PART_IBE);
	if ((report_begins(NO_CALL) || report_begins(NO_PSCI)) && machine.arch == ARCH_ARM)
		EXPECT_TRUE(facts & PART_FIRMWARE && facts & PART_LOOP);
	if (report_begins(UNKNOWN_CPU))
		EXPECT_TRUE(facts & (PART_UNKNOWN | PART_UNLISTED));
	if (report_begins("Vulnerable: BHB") || report_has(ALSO_BHB))
		EXPECT_TRUE(facts & (PART_BHB | PART_UNLISTED));
}

/* User space cannot read ACTLR.IBE, but the kernel logs it when it is clear. */
TEST(agrees_with_log)
{
	int log = log_open();
	const char *line;

	if (log < 0)
		SKIP(return, "needs to read /dev/kmsg");

	while ((line = log_next(log))) {
		if (!strstr(line, "Spectre") || !strstr(line, "system vulnerable"))
			continue;

		EXPECT_TRUE(report_begins("Vulnerable"))
			TH_LOG("sysfs says \"%s\", the log \"%s\"", machine.report, line);
	}
}

/* Returns how many records start with @prefix, and stores the rest of the last one. */
static int find_in_log(const char *prefix, char *rest, size_t size)
{
	int log = log_open(), count = 0;
	const char *line;

	while ((line = log_next(log))) {
		if (starts_with(line, prefix)) {
			snprintf(rest, size, "%s", line + strlen(prefix));
			count++;
		}
	}
	close(log);
	return count;
}

/* The log gives the mode, and adds ", but" and the cause if no barrier runs. */
TEST(log_gives_the_mode)
{
	char logged[256] = "", *cause;
	int count;

	if (!log_is_complete())
		SKIP(return, "needs to read the boot messages from /dev/kmsg");

	count = find_in_log("ibpb: mode: ", logged, sizeof(logged));
	ASSERT_EQ(machine.policy_in_use, count);
	if (!count)
		return;

	TH_LOG("the log says: %s", logged);
	cause = strstr(logged, ", but ");
	if (cause)
		*cause = '\0';
	EXPECT_STREQ(machine.ibpb_mode, logged);

	/* "off" needs no cause, and the line does not cover CPUs that come online later. */
	if (strcmp(logged, "off") && !machine.cmdline.maxcpus)
		EXPECT_EQ(machine.mode == MODE_OFF || machine.mode == MODE_UNNEEDED, !!cause);
}

static bool nospectre_bhb_matters(void)
{
	/* A reason about variant 2 alone may hide that the BHB code is not built in. */
	for (size_t i = 0; i < ARRAY_SIZE(v2_reasons); i++) {
		if (!strcmp(machine.report, v2_reasons[i]))
			return false;
	}

	return machine.arch == ARCH_ARM && machine.cmdline.nospectre_bhb &&
	       part_facts_of_all_cpus() & PART_BHB && !report_begins(BHB_NOT_BUILT);
}

static bool report_names_bhb_option(void)
{
	return report_begins(BHB_AT_BOOT) || report_has(ALSO_BHB);
}

TEST(log_mentions_nospectre_bhb)
{
	char rest[64];
	int count;

	if (!log_is_complete())
		SKIP(return, "needs to read the boot messages from /dev/kmsg");

	count = find_in_log("Spectre BHB: mitigation disabled by command line option",
			    rest, sizeof(rest));
	EXPECT_GE(machine.cmdline.bhb_off || machine.cmdline.v2_off, count);
	EXPECT_LE(nospectre_bhb_matters(), count);

	if (count && !report_begins(AT_BOOT) && !report_begins(NOT_BUILT))
		EXPECT_TRUE(report_names_bhb_option());
}

static bool agrees_with_bhb_option(void)
{
	if (!machine.cmdline.bhb_off)
		return !report_begins(BHB_AT_BOOT) &&
		       (machine.cmdline.v2_off || !report_has(ALSO_BHB));
	if (nospectre_bhb_matters())
		return report_names_bhb_option();
	if (machine.arch == ARCH_ARM && part_facts_of_all_cpus() & PART_BHB)
		return report_begins("Vulnerable");
	return !report_has(", BHB");
}

TEST(agrees_with_command_line)
{
	const struct ibpb_option *option = machine.has_policy ? machine.cmdline.ibpb : NULL;
	bool is_x86 = machine.arch == ARCH_X86;

	EXPECT_TRUE(agrees_with_bhb_option());

	/* Without cgroups there are no automatic domains. */
	if (option && option->mode == MODE_DOMAINS && access("/proc/self/cgroup", F_OK))
		option = ibpb_option_for_value("always");

	/* An unaffected x86 ignores nospectre_v2. */
	if (machine.policy_in_use && machine.cmdline.v2_off && !is_x86)
		EXPECT_STREQ("off", machine.ibpb_mode);
	/* A mode of "off" may also come from Kconfig or from x86's spectre_v2=off. */
	if (option && machine.mode != MODE_OFF && machine.mode != MODE_UNNEEDED)
		EXPECT_STREQ(option->value, machine.ibpb_mode);

	if (machine.mode == MODE_UNNEEDED) {
		EXPECT_STREQ("", machine.ibpb_field);
		return;
	}

	/* From Linux 6.18 on, no_user_user stands in for a missing ibpb=. */
	if (!option && machine.cmdline.no_user_user && !is_x86 && !strcmp(machine.ibpb_mode, "off"))
		option = machine.selected;

	if (machine.cmdline.v2_off || (option && option->mode == MODE_OFF)) {
		EXPECT_EQ(MODE_OFF, machine.mode);
		EXPECT_TRUE(is_x86 || report_begins(AT_BOOT) || report_begins(NOT_BUILT));
		return;
	}
	EXPECT_FALSE(report_begins(AT_BOOT));

	if (!option) {
		/* The default comes from Kconfig, and has no direction. */
		EXPECT_FALSE(report_has("enter)") || report_has("leave)"));
		EXPECT_FALSE(is_x86 && machine.policy_in_use);
	} else if (machine.mode == MODE_OFF) {
		/* The CPU or the build lacks the barrier, and the line shows it. */
		EXPECT_TRUE(report_begins("Vulnerable") || (is_x86 && !machine.ibpb_field[0]));
	} else {
		EXPECT_EQ(option->mode, machine.mode);
		EXPECT_EQ(option->directions, machine.directions);
	}
}

/* Two processes that request protection get barriers exactly if the report says so. */
TEST(agrees_with_counter)
{
	act(SPEC_DISABLE);

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		struct meter meter;
		struct peer peer;
		const char *missing;

		if (!CPU_ISSET(cpu, &machine.cpus))
			continue;

		missing = meter_open(&meter, cpu);
		if (missing)
			SKIP(return, "%s", missing);

		peer_fork(&peer);
		EXPECT_TRUE(meter_sees_cond(&meter, &peer, EVERY_SWITCH));
		peer_stop(&peer);
		meter_close(&meter);
	}
}

/* The counter shows when other users' processes run. */
TEST(counter_is_for_root_only)
{
	struct stat file;
	char path[64];

	snprintf(path, sizeof(path), COUNTER_FILE, sched_getcpu());
	if (stat(path, &file))
		SKIP(return, "needs a kernel with cpuN/ibpb_barriers");

	EXPECT_EQ(0, file.st_uid);
	EXPECT_EQ(0400, file.st_mode & 07777);
}

TEST_HARNESS_MAIN
