/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_PARTS_H
#define SELFTESTS_IBPB_PARTS_H

/* Facts about an ARM CPU part. The methods are those of a 32-bit kernel. */
#define PART_BPIALL	0x01	/* needs the BPIALL method, for v2 or BHB */
#define PART_ICIALLU	0x02	/* needs the ICIALLU method */
#define PART_FIRMWARE	0x04	/* firmware reports whether it needs a call */
#define PART_LOOP	0x08	/* needs the history-overwriting loop */
#define PART_BHB	0x10	/* is affected by Spectre-BHB */
#define PART_IBE	0x20	/* its barrier works only with ACTLR.IBE set */
#define PART_UNLISTED	0x40	/* not in the table, so the report is trusted */
#define PART_UNKNOWN	0x80	/* not known to be safe, and has no barrier */
#define PART_CSV2	0x100	/* needs no call, but firmware may still offer one */

/* The part may need a barrier between processes. */
#define PART_V2		(PART_BPIALL | PART_ICIALLU | PART_FIRMWARE | PART_CSV2)

/* Both return 0 for a CPU that is known to be safe. */
unsigned int part_facts(int cpu);
unsigned int part_facts_of_all_cpus(void);

#endif
