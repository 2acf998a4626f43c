// SPDX-License-Identifier: GPL-2.0
/* What a peer turns into when it execs. Not a test. */
#include <stdio.h>
#include <stdlib.h>

#include "peer.h"

int main(int argc, char **argv)
{
	if (argc != 3) {
		fprintf(stderr, "usage: exec_peer REQUEST_FD REPLY_FD\n");
		return EXIT_FAILURE;
	}

	peer_serve(atoi(argv[1]), atoi(argv[2]));
	return EXIT_SUCCESS;
}
