# SPDX-License-Identifier: GPL-2.0

CFLAGS += -Wall -O1 -pthread $(KHDR_INCLUDES)

TEST_GEN_PROGS := report_test switch_test hotplug_test rollover_test
TEST_GEN_PROGS += spec_ctrl_test
TEST_GEN_PROGS += flags_test domain_test domain_exec_test
TEST_GEN_PROGS_EXTENDED := exec_peer

HELPERS := action cmdline files machine meter parts peer
LOCAL_HDRS += $(wildcard *.h)
EXTRA_CLEAN = $(HELPER_OBJS)

include ../lib.mk

HELPER_OBJS := $(HELPERS:%=$(OUTPUT)/%.o)

$(TEST_GEN_PROGS): $(HELPER_OBJS)
$(OUTPUT)/exec_peer: $(OUTPUT)/action.o $(OUTPUT)/peer.o

$(HELPER_OBJS): $(OUTPUT)/%.o: %.c $(LOCAL_HDRS)
	$(call msg,CC,,$@)
	$(Q)$(CC) $(CFLAGS) $(CPPFLAGS) -c $< -o $@
