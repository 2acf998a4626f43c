/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers for a VMM, and the least that an arm64 KVM guest needs: memory, vCPUs, GICv3 and PMU. */
#ifndef VM_H
#define VM_H

#include <linux/kvm.h>
#include <stddef.h>
#include <sys/ioctl.h>

#define GIC_DIST_BASE	0x08000000
#define GIC_DIST_SIZE	0x10000
#define GIC_REDIST_BASE	0x080a0000
#define GIC_REDIST_SIZE	0x20000
#define UART_BASE	0x09000000
#define UART_SIZE	0x1000
#define RAM_BASE	0x40000000

#define FIRST_PPI	16
#define PMU_PPI		7
#define MAX_VCPUS	2

#define must_ioctl(fd, request, argument) \
	checked(ioctl(fd, request, argument), #request)

struct vcpu {
	int fd;
	struct kvm_run *run;
};

struct vm {
	int kvm;
	int fd;
	char *ram;
	struct vcpu vcpus[MAX_VCPUS];
};

int checked(int result, const char *what);
void *must_map(size_t size, int flags, int fd);

/* Only for arm64. */
void vm_create(struct vm *vm, size_t ram_size, int nr_vcpus);
void vcpu_start_at(const struct vcpu *vcpu, __u64 pc, __u64 x0);
/* A guest that does nothing but exit to its VMM, and one such round. */
void vm_create_idler(struct vm *vm);
void vm_run_idler(struct vm *vm);

#endif
