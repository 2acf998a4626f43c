# SPDX-License-Identifier: GPL-2.0

CFLAGS += -Wall -O2 $(KHDR_INCLUDES)

TEST_GEN_PROGS := report_test section_test lockup_test stress_test
LOCAL_HDRS += common.h log.h section.h stress_loads.h

include ../lib.mk
