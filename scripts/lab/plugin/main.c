// SPDX-License-Identifier: GPL-2.0
/* A QEMU TCG plugin that counts what a kernel really ran. See docs/contributing.md. */
#include "judge.h"
#include "plugin.h"

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static const struct arch *arch;

static void translate(qemu_plugin_id_t id, struct qemu_plugin_tb *block)
{
	struct insn previous = { };

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *handle = qemu_plugin_tb_get_insn(block, i);
		struct insn insn = {
			.handle = handle,
			.pc = qemu_plugin_insn_vaddr(handle),
		};

		insn.size = insn_read(handle, insn.bytes, sizeof(insn.bytes));
		/* An instruction that could not be fetched. */
		if (!insn.size)
			continue;
		if (!arch->in_kernel(insn.pc)) {
			markers_instrument(&insn);
			if (arch->is_guest_exit_barrier &&
			    arch->is_guest_exit_barrier(&previous, &insn))
				barriers_instrument_guest_exit(&insn);
			previous = insn;
			continue;
		}
		arch->decode(&insn);
		barriers_instrument(&insn, arch);
		if (arch == &arch_arm64)
			entries_instrument(&insn);
		if (profiling)
			profile_instrument(&insn);
	}
}

static void finish(qemu_plugin_id_t id, void *data)
{
	window_totals();
}

static bool set_arch(const char *name)
{
	static const struct arch * const known[] = { &arch_arm, &arch_arm64, &arch_x86, NULL };

	for (int i = 0; known[i]; i++) {
		if (!strcmp(name, known[i]->name))
			arch = known[i];
	}
	return arch || complain("unknown arch \"%s\"; valid: arm, arm64, x86", name);
}

static bool set_switch(const char *value, bool *option)
{
	*option = !strcmp(value, "on");
	return *option || !strcmp(value, "off") || complain("\"%s\" is neither on nor off", value);
}

static bool set_profile(const char *value)
{
	return set_switch(value, &profiling);
}

static bool set_judge(const char *value)
{
	return set_switch(value, &judging);
}

static bool add_from(const char *place)
{
	return span_add_edge(place, true);
}

static bool add_to(const char *place)
{
	return span_add_edge(place, false);
}

/* Taken in this order, whatever the command line's: from= needs the symbols. */
static const struct option {
	const char *prefix;
	bool (*set)(const char *value);
	bool required;
} options[] = {
	{ "arch=",	set_arch,	true },
	{ "symbols=",	symbols_load,	true },
	{ "out=",	figures_open,	true },
	{ "profile=",	set_profile },
	{ "addresses=",	profile_address_output },
	{ "from=",	add_from },
	{ "to=",	add_to },
	{ "judge=",	set_judge },
	{ }
};

static const struct option *option_of(const char *argument)
{
	for (const struct option *option = options; option->prefix; option++) {
		if (!strncmp(argument, option->prefix, strlen(option->prefix)))
			return option;
	}
	return NULL;
}

static bool parse(int argc, char **argv)
{
	for (int i = 0; i < argc; i++) {
		if (!option_of(argv[i]))
			return complain("unknown argument \"%s\"; valid: %s", argv[i],
					"arch, symbols, out, profile, addresses, from, to, judge");
	}
	for (const struct option *option = options; option->prefix; option++) {
		bool given = false;

		for (int i = 0; i < argc; i++) {
			if (option_of(argv[i]) != option)
				continue;
			if (!option->set(argv[i] + strlen(option->prefix)))
				return false;
			given = true;
		}
		if (option->required && !given)
			return complain("%s is missing", option->prefix);
	}
	return span_complete();
}

static bool machine_fits(const qemu_info_t *info)
{
	return (info->system_emulation && info->system.max_vcpus <= MAX_CPUS) ||
	       complain("needs a system emulator with at most %d CPUs", MAX_CPUS);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t *info,
					   int argc, char **argv)
{
	if (!machine_fits(info) || !parse(argc, argv))
		return -1;

	cpus_watch(id);
	qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
	qemu_plugin_register_atexit_cb(id, finish, NULL);
	return 0;
}
