# SPDX-License-Identifier: GPL-2.0

CFLAGS += -O2 -Wall $(KHDR_INCLUDES)

TEST_GEN_PROGS := frame_test

include ../lib.mk
