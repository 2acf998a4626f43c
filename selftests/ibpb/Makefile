# SPDX-License-Identifier: GPL-2.0

CFLAGS += -Wall -O1 -pthread $(KHDR_INCLUDES)

TEST_GEN_PROGS += report_test
TEST_GEN_PROGS += switch_test
TEST_GEN_PROGS += hotplug_test
TEST_GEN_PROGS += rollover_test
TEST_GEN_PROGS += spec_ctrl_test
TEST_GEN_PROGS += flags_test
TEST_GEN_PROGS += domain_test
TEST_GEN_PROGS += domain_exec_test
TEST_GEN_PROGS += cgroup_test
TEST_GEN_PROGS += cgroup_domain_test
TEST_GEN_PROGS += auto_domain_test
TEST_GEN_PROGS += stibp_test
TEST_GEN_PROGS += trusted_test
TEST_GEN_PROGS_EXTENDED += exec_peer

HELPERS += action.c cmdline.c files.c machine.c meter.c mode.c parts.c peer.c
HELPERS += flags.c
HELPERS += domain.c
HELPERS += cgroup.c members.c sandbox.c
LOCAL_HDRS += $(wildcard *.h)
EXTRA_CLEAN = $(HELPER_OBJS)

include ../lib.mk

HELPER_OBJS := $(HELPERS:%.c=$(OUTPUT)/%.o)

$(TEST_GEN_PROGS): $(HELPER_OBJS)
$(OUTPUT)/exec_peer: $(OUTPUT)/action.o $(OUTPUT)/peer.o

$(HELPER_OBJS): $(OUTPUT)/%.o: %.c $(LOCAL_HDRS)
	$(call msg,CC,,$@)
	$(Q)$(CC) $(CFLAGS) $(CPPFLAGS) -c $< -o $@
