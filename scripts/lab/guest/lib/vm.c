// SPDX-License-Identifier: GPL-2.0
#if defined(__aarch64__) || defined(__x86_64__)
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm.h"

int checked(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

void *must_map(size_t size, int flags, int fd)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);

	if (memory == MAP_FAILED)
		err(1, "cannot map %zu bytes", size);
	return memory;
}
#endif

#ifdef __aarch64__
static void set_attribute(int fd, __u32 group, __u64 attribute, const void *value)
{
	struct kvm_device_attr setting = {
		.group = group,
		.attr = attribute,
		.addr = (unsigned long)value,
	};

	must_ioctl(fd, KVM_SET_DEVICE_ATTR, &setting);
}

/* Only the first vCPU starts by itself; the guest starts the others by PSCI. */
static void vm_add_vcpu(struct vm *vm, int number)
{
	struct vcpu *vcpu = &vm->vcpus[number];
	struct kvm_vcpu_init init;

	vcpu->fd = must_ioctl(vm->fd, KVM_CREATE_VCPU, number);
	vcpu->run = must_map(must_ioctl(vm->kvm, KVM_GET_VCPU_MMAP_SIZE, 0), MAP_SHARED, vcpu->fd);

	must_ioctl(vm->fd, KVM_ARM_PREFERRED_TARGET, &init);
	init.features[0] |= 1 << KVM_ARM_VCPU_PSCI_0_2 | 1 << KVM_ARM_VCPU_PMU_V3;
	if (number)
		init.features[0] |= 1 << KVM_ARM_VCPU_POWER_OFF;
	must_ioctl(vcpu->fd, KVM_ARM_VCPU_INIT, &init);
}

static void vm_add_gic(struct vm *vm)
{
	struct kvm_create_device gic = { .type = KVM_DEV_TYPE_ARM_VGIC_V3 };
	__u64 dist = GIC_DIST_BASE, redist = GIC_REDIST_BASE;

	must_ioctl(vm->fd, KVM_CREATE_DEVICE, &gic);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_ADDR, KVM_VGIC_V3_ADDR_TYPE_DIST, &dist);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_ADDR, KVM_VGIC_V3_ADDR_TYPE_REDIST, &redist);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_CTRL, KVM_DEV_ARM_VGIC_CTRL_INIT, NULL);
}

static void vcpu_add_pmu(const struct vcpu *vcpu)
{
	int interrupt = FIRST_PPI + PMU_PPI;

	set_attribute(vcpu->fd, KVM_ARM_VCPU_PMU_V3_CTRL, KVM_ARM_VCPU_PMU_V3_IRQ, &interrupt);
	set_attribute(vcpu->fd, KVM_ARM_VCPU_PMU_V3_CTRL, KVM_ARM_VCPU_PMU_V3_INIT, NULL);
}

void vm_create(struct vm *vm, size_t ram_size, int nr_vcpus)
{
	struct kvm_userspace_memory_region region = {
		.guest_phys_addr = RAM_BASE,
		.memory_size = ram_size,
	};

	vm->kvm = checked(open("/dev/kvm", O_RDWR | O_CLOEXEC), "/dev/kvm");
	vm->fd = must_ioctl(vm->kvm, KVM_CREATE_VM, 0);
	vm->ram = must_map(ram_size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
	region.userspace_addr = (unsigned long)vm->ram;
	must_ioctl(vm->fd, KVM_SET_USER_MEMORY_REGION, &region);

	for (int i = 0; i < nr_vcpus; i++)
		vm_add_vcpu(vm, i);
	vm_add_gic(vm);
	for (int i = 0; i < nr_vcpus; i++)
		vcpu_add_pmu(&vm->vcpus[i]);
}

static void vcpu_set_register(const struct vcpu *vcpu, __u64 index, __u64 value)
{
	struct kvm_one_reg reg = {
		.id = KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | index,
		.addr = (unsigned long)&value,
	};

	must_ioctl(vcpu->fd, KVM_SET_ONE_REG, &reg);
}

void vcpu_start_at(const struct vcpu *vcpu, __u64 pc, __u64 x0)
{
	vcpu_set_register(vcpu, KVM_REG_ARM_CORE_REG(regs.pc), pc);
	vcpu_set_register(vcpu, KVM_REG_ARM_CORE_REG(regs.regs[0]), x0);
}

void vm_create_idler(struct vm *vm)
{
	static const __u32 code[] = {
		0x39000001,	/* 1: strb w1, [x0] */
		0x17ffffff,	/* b 1b */
	};

	vm_create(vm, getpagesize(), 1);
	memcpy(vm->ram, code, sizeof(code));
	vcpu_start_at(&vm->vcpus[0], RAM_BASE, UART_BASE);
}

void vm_run_idler(struct vm *vm)
{
	struct kvm_run *run = vm->vcpus[0].run;

	run->immediate_exit = 0;
	must_ioctl(vm->vcpus[0].fd, KVM_RUN, 0);
	if (run->exit_reason != KVM_EXIT_MMIO || run->mmio.phys_addr != UART_BASE)
		errx(1, "the guest did not reach its store: KVM exit %u", run->exit_reason);
}
#endif
