// SPDX-License-Identifier: GPL-2.0
/*
 * kvm-exposure NAME: a guest shows itself to the judge as a stranger, on one CPU.
 * In window NAME_sibling, a thread of the VMM that has the enter flag runs after each
 * exit. In window NAME_vmm, the thread that runs the guest has that flag itself.
 */
#include <err.h>

#if defined(__x86_64__) || defined(__aarch64__)
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>

#include "lib/announce.h"
#include "lib/measure.h"
#include "lib/requests.h"
#include "lib/vm.h"

#define ROUNDS		200

enum { VMM, SIBLING, GUEST };

static sem_t siblings_turn, vmms_turn;
static struct kvm_run *run;
static int vcpu;

#ifdef __x86_64__
#define GUEST_EXIT	KVM_EXIT_IO
#define RAM_SIZE	0x2000
#define CODE_ADDRESS	0x1000
#define CR0_PE		1

static const __u8 guest_code[] = {
	0x80, 0xb8, 0x4d, 0xff, 0xff, 0xff, 0xb3,	/* 1: the load of announce() */
	0xe6, 0x10,					/* out %al, $0x10 */
	0xeb, 0xf5,					/* jmp 1b */
};

/* In 32-bit mode without paging, the load has the same bytes and address as in a process. */
static void start_in_flat_mode(void)
{
	struct kvm_segment data = {
		.limit = 0xffffffff, .selector = 16, .type = 3,
		.present = 1, .db = 1, .s = 1, .g = 1,
	};
	struct kvm_regs regs = {
		.rax = announcement_value(IS_NEW, GUEST, 0) + 0xb3,
		.rip = CODE_ADDRESS,
		.rflags = 2,
	};
	struct kvm_sregs sregs;

	must_ioctl(vcpu, KVM_GET_SREGS, &sregs);
	sregs.cr0 |= CR0_PE;
	sregs.ds = data;
	sregs.ss = data;
	sregs.cs = data;
	sregs.cs.selector = 8;
	sregs.cs.type = 11;
	must_ioctl(vcpu, KVM_SET_SREGS, &sregs);
	must_ioctl(vcpu, KVM_SET_REGS, &regs);
}

static void create_guest(void)
{
	char *ram = must_map(RAM_SIZE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
	struct kvm_userspace_memory_region region = {
		.memory_size = RAM_SIZE,
		.userspace_addr = (unsigned long)ram,
	};
	int kvm = checked(open("/dev/kvm", O_RDWR), "/dev/kvm");
	int vm = must_ioctl(kvm, KVM_CREATE_VM, 0);

	memcpy(ram + CODE_ADDRESS, guest_code, sizeof(guest_code));
	must_ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region);
	vcpu = must_ioctl(vm, KVM_CREATE_VCPU, 0);
	run = must_map(must_ioctl(kvm, KVM_GET_VCPU_MMAP_SIZE, 0), MAP_SHARED, vcpu);
	start_in_flat_mode();
}
#else
#define GUEST_EXIT	KVM_EXIT_MMIO

static void create_guest(void)
{
	const __u32 offset = announcement_value(IS_NEW, GUEST, 0) + 0xb3;
	const __u32 guest_code[] = {
		0x10000003 | offset % 4 << 29 | offset / 4 << 5,	/* adr x3, . + offset */
		0x3854d07f,	/* 1: the load of announce() */
		0x39000001,	/* strb w1, [x0] */
		0x17fffffe,	/* b 1b */
	};
	static struct vm vm;

	vm_create(&vm, getpagesize(), 1);
	memcpy(vm.ram, guest_code, sizeof(guest_code));
	vcpu_start_at(&vm.vcpus[0], RAM_BASE, UART_BASE);
	vcpu = vm.vcpus[0].fd;
	run = vm.vcpus[0].run;
}
#endif

static void run_guest(void)
{
	must_ioctl(vcpu, KVM_RUN, 0);
	if (run->exit_reason != GUEST_EXIT)
		errx(1, "the guest did not reach its device: KVM exit %u", run->exit_reason);
}

static void *sibling(void *unused)
{
	make_requests("try-enter");
	for (;;) {
		announce(HAS_FLAGS, SIBLING, ON_ENTER);
		sem_post(&vmms_turn);
		sem_wait(&siblings_turn);
	}
	return NULL;
}

static void guest_then_sibling(void)
{
	run_guest();
	sem_post(&siblings_turn);
	sem_wait(&vmms_turn);
}

static void guest_then_vmm(void)
{
	run_guest();
	announce(HAS_FLAGS, VMM, ON_ENTER);
}

static void measure(const char *name, const char *part, void (*round)(void))
{
	struct measurement m;
	char window[64];

	measure_open(&m);
	measure_begin(&m);
	for (int i = 0; i < ROUNDS; i++)
		round();
	measure_end(&m);

	snprintf(window, sizeof(window), "%s_%s", name, part);
	measure_print(&m, window);
	printf(" ops=%d\n", ROUNDS);
}

int main(int argc, char **argv)
{
	struct sched_param priority = { .sched_priority = 1 };
	pthread_t thread;

	if (argc != 2)
		errx(2, "usage: kvm-exposure NAME");
	if (move_to_cpu(0) || sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "cannot have CPU 0 to itself");

	create_guest();
	sem_init(&siblings_turn, 0, 0);
	sem_init(&vmms_turn, 0, 0);
	announce(IS_NEW, VMM, 0);
	announce(WILL_SHARE, VMM, SIBLING);
	if (pthread_create(&thread, NULL, sibling, NULL))
		errx(1, "cannot start a thread");
	sem_wait(&vmms_turn);

	measure(argv[1], "sibling", guest_then_sibling);
	make_requests("try-enter");
	measure(argv[1], "vmm", guest_then_vmm);
	return 0;
}
#else
int main(void)
{
	errx(2, "only for x86-64 and arm64");
}
#endif
