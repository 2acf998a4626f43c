# SPDX-License-Identifier: GPL-2.0

CFLAGS += -Wall -O2 $(KHDR_INCLUDES)

TEST_GEN_PROGS := report_test
TEST_GEN_PROGS += section_test lockup_test leak_test stress_test
TEST_GEN_PROGS += sweep_test
LOCAL_HDRS += $(wildcard *.h)

include ../lib.mk

$(TEST_GEN_PROGS): files.c
$(addprefix $(OUTPUT)/,section_test lockup_test leak_test): cpus.c log.c module.c
$(OUTPUT)/stress_test: cpus.c log.c stress_loads.c
$(OUTPUT)/sweep_test: cpus.c
