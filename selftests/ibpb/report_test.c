// SPDX-License-Identifier: GPL-2.0
/*
 * The spectre_v2 line in sysfs: its form, and its agreement with the CPU parts,
 * the kernel log, the command line and the barrier counter.
 */
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "files.h"
#include "machine.h"
#include "meter.h"
#include "parts.h"

#define AT_BOOT		"Vulnerable: Disabled at boot"
#define NOT_BUILT	"Vulnerable: Not built in"
#define IBE_CLEAR	"Vulnerable: Firmware left IBE clear"
#define NO_CALL		"Vulnerable: Firmware lacks ARCH_WORKAROUND_1"
#define BHB_AT_BOOT	"Vulnerable: BHB mitigation disabled at boot"
#define BHB_NOT_BUILT	"Vulnerable: BHB mitigation not built in"

static bool report_begins(const char *text)
{
	return starts_with(machine.report, text);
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
		EXPECT_TRUE(report_begins("Vulnerable: ") &&
			    strlen(machine.report) > strlen("Vulnerable: "));
}

/* The name that a 32-bit kernel gives to the methods that these parts need. */
static const char *arm_method(unsigned int facts)
{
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
		EXPECT_EQ(x86_has_bug(), machine.mode != MODE_SAFE);
		return;
	}

	if (sysconf(_SC_NPROCESSORS_ONLN) != sysconf(_SC_NPROCESSORS_CONF) &&
	    !part_facts_of_all_cpus() && machine.mode != MODE_SAFE)
		SKIP(return, "needs all CPUs online, to see the affected ones");

	facts = part_facts_of_all_cpus();
	if (!facts)
		EXPECT_STREQ("Not affected", machine.report);
	if (facts & (PART_BPIALL | PART_ICIALLU | PART_BHB))
		EXPECT_STRNE("Not affected", machine.report);

	/* Firmware may declare its CPU unaffected, which drops that method. */
	if (machine.arch == ARCH_ARM && report_begins("Mitigation: ")) {
		EXPECT_TRUE(report_begins(arm_method(facts)) ||
			    report_begins(arm_method(facts & ~PART_FIRMWARE)))
			TH_LOG("\"%s\" is not \"%s\"", machine.report, arm_method(facts));
	}

	if (report_begins(IBE_CLEAR))
		EXPECT_TRUE(facts & PART_IBE);
	if (report_begins(NO_CALL) && machine.arch == ARCH_ARM)
		EXPECT_TRUE(facts & PART_FIRMWARE);
	if (report_begins(BHB_AT_BOOT) || report_begins(BHB_NOT_BUILT))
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

static bool agrees_with_bhb_option(void)
{
	if (!machine.cmdline.bhb_off)
		return !report_begins(BHB_AT_BOOT);
	if (machine.arch == ARCH_ARM && part_facts_of_all_cpus() & PART_BHB)
		return report_begins("Vulnerable");
	return !report_has(", BHB");
}

TEST(agrees_with_command_line)
{
	const struct ibpb_option *option = machine.has_pr_ibpb ? machine.cmdline.ibpb : NULL;
	bool is_x86 = machine.arch == ARCH_X86;

	EXPECT_TRUE(agrees_with_bhb_option());

	if (machine.mode == MODE_SAFE) {
		EXPECT_STREQ("", machine.ibpb_field);
		return;
	}

	if (machine.cmdline.v2_off || (option && option->mode == MODE_OFF)) {
		EXPECT_EQ(MODE_OFF, machine.mode);
		EXPECT_TRUE(is_x86 || report_begins(AT_BOOT) || report_begins(NOT_BUILT));
		return;
	}
	EXPECT_FALSE(report_begins(AT_BOOT));

	if (!option) {
		/* The default is the configuration's, and has no direction. */
		EXPECT_FALSE(report_has("enter)") || report_has("leave)"));
		EXPECT_FALSE(is_x86 && machine.has_policy);
	} else if (machine.mode == MODE_OFF) {
		/* The CPU or the build lacks the barrier, and the line shows it. */
		EXPECT_TRUE(report_begins("Vulnerable") || (is_x86 && !machine.ibpb_field[0]));
	} else {
		EXPECT_EQ(option->mode, machine.mode);
		EXPECT_EQ(option->directions, machine.directions);
	}
}

/* Two processes that both ask get a barrier exactly where one is reported. */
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
