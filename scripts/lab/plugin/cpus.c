// SPDX-License-Identifier: GPL-2.0
/*
 * Which CPU a callback runs on. When the CPUs take turns on one thread, as under
 * -icount, QEMU 10 passes the number of the CPU that translated the code. Then
 * the registers that hold Linux's per-CPU offset tell them apart.
 */
#include "plugin.h"

#if QEMU_PLUGIN_VERSION == 1
void cpus_watch(qemu_plugin_id_t id)
{
}

unsigned int cpu_running(unsigned int given)
{
	return given;
}
#else
#define MAX_REGISTERS 2

/* x86 has the offset in either of two. The other has a user address, which is lower. */
static const char * const register_names[] = {
	"TPIDRPRW", "TPIDR_EL1", "gs_base", "k_gs_base", NULL
};

static __thread struct qemu_plugin_register *registers[MAX_REGISTERS];
static __thread int nr_registers, nr_cpus_on_thread;

static void cpu_starts(qemu_plugin_id_t id, unsigned int cpu)
{
	__auto_type all = qemu_plugin_get_registers();

	nr_cpus_on_thread++;
	nr_registers = 0;
	for (unsigned int i = 0; i < all->len && nr_registers < MAX_REGISTERS; i++) {
		const qemu_plugin_reg_descriptor *one = (qemu_plugin_reg_descriptor *)all->data + i;

		if (g_strv_contains(register_names, one->name))
			registers[nr_registers++] = one->handle;
	}
	g_array_free(all, true);
	if (nr_cpus_on_thread > 1 && !nr_registers) {
		(void)complain("this QEMU shows no register that tells the CPUs apart");
		exit(EXIT_FAILURE);
	}
}

void cpus_watch(qemu_plugin_id_t id)
{
	qemu_plugin_register_vcpu_init_cb(id, cpu_starts);
}

static __u64 per_cpu_offset(void)
{
	__auto_type bytes = g_byte_array_new();
	__u64 highest = 0;

	for (int i = 0; i < nr_registers; i++) {
		__u64 value = 0;

		g_byte_array_set_size(bytes, 0);
		qemu_plugin_read_register(registers[i], bytes);
		memcpy(&value, bytes->data, MIN(bytes->len, sizeof(value)));
		highest = MAX(highest, value);
	}
	g_byte_array_free(bytes, true);
	return highest;
}

/* The CPUs are numbered in the order in which they are first seen. */
unsigned int cpu_running(unsigned int given)
{
	static __u64 offsets[MAX_CPUS];
	static unsigned int nr_seen;
	__u64 offset;

	if (nr_cpus_on_thread == 1)
		return given;

	offset = per_cpu_offset();
	for (unsigned int cpu = 0; cpu < nr_seen; cpu++) {
		if (offsets[cpu] == offset)
			return cpu;
	}
	if (nr_seen == MAX_CPUS)
		abort();
	offsets[nr_seen] = offset;
	return nr_seen++;
}
#endif
