/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The plugin counts between window_begin() and window_end(). Each is one
 * instruction that does nothing and that no compiler emits. Windows do not
 * nest, and cover all CPUs.
 */
#ifndef MARKER_H
#define MARKER_H

#if defined(__arm__)
#define MARKER(code) "pli [sp, #0xb00 + " #code "]"
#elif defined(__aarch64__)
#define MARKER(code) "movz xzr, #0xb00 + " #code ", lsl #48"
#elif defined(__x86_64__)
#define MARKER(code) "nopl 0x49425000 + " #code "(%%rax)"
#elif defined(__i386__)
#define MARKER(code) "nopl 0x49425000 + " #code "(%%eax)"
#else
#error "no marker instruction for this architecture"
#endif

static inline void window_begin(void)
{
	asm volatile(MARKER(0xb1) : : : "memory");
}

static inline void window_end(void)
{
	asm volatile(MARKER(0xb2) : : : "memory");
}

#endif
