/* SPDX-License-Identifier: GPL-2.0 */
/* PR_IBPB, for systems whose headers do not have it yet. */
#ifndef SELFTESTS_IBPB_UAPI_H
#define SELFTESTS_IBPB_UAPI_H

#include <sys/prctl.h>

#ifndef PR_IBPB
#define PR_IBPB			0x49425042
#define PR_IBPB_GET		0
#define PR_IBPB_ADD		1
#define PR_IBPB_ON_ENTER	1
#define PR_IBPB_ON_LEAVE	2
#endif

#ifndef PR_IBPB_NEW_DOMAIN
#define PR_IBPB_NEW_DOMAIN	2
#define PR_IBPB_QUIT_DOMAIN	3
#define PR_IBPB_IN_DOMAIN	4
#define PR_IBPB_KEEP_ON_EXEC	1
#endif

#ifndef PR_IBPB_STIBP
#define PR_IBPB_STIBP		64
#endif

#ifndef PR_IBPB_CGROUP_ENTER
#define PR_IBPB_CGROUP_ENTER	8
#define PR_IBPB_CGROUP_LEAVE	16
#define PR_IBPB_CGROUP_DOMAIN	32
#endif

#ifndef PR_IBPB_CGROUP_STIBP
#define PR_IBPB_CGROUP_STIBP	128
#endif

#ifndef PR_IBPB_CGROUP_TRUSTED
#define PR_IBPB_CGROUP_TRUSTED	256
#endif

#define BOTH_WAYS		(PR_IBPB_ON_ENTER | PR_IBPB_ON_LEAVE)
#define CGROUP_BOTH_WAYS	(PR_IBPB_CGROUP_ENTER | PR_IBPB_CGROUP_LEAVE)

#endif
