# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The lab's library. A command sources this file, then calls source_open,
# kernel_build, scenario_boot and so on. Functions get their inputs as arguments,
# apart from what is set once for a whole command: LAB_ROOT, CACHE and RUN_DIR
# (cache.sh), the tables (ini.sh), the base, and the trees (source.sh).

set -euo pipefail
shopt -s inherit_errexit nullglob extglob
export LC_ALL=C
# A calling make, or a kernel developer's shell, must not steer our builds.
unset CDPATH MAKEFLAGS MFLAGS MAKELEVEL ARCH CROSS_COMPILE LLVM KCFLAGS CC CFLAGS LDFLAGS \
	"${!KBUILD_@}" "${!KCONFIG_@}" RUN_DIR STOCK_SOURCE

LAB_ROOT=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)

# shellcheck source=scripts/series/series.sh
. "$LAB_ROOT/scripts/series/series.sh"
# shellcheck source=scripts/series/releases.sh
. "$LAB_ROOT/scripts/series/releases.sh"
for part in message cache packages ini tables source tree workspace config kernel \
	firmware plugin rootfs tools qemu watch scenario judge jobs; do
	# shellcheck source=/dev/null
	. "$LAB_ROOT/scripts/lab/$part.sh"
done
unset part
if [ -n "${LAB_TARBALLS:-}" ]; then
	[ -d "$LAB_TARBALLS" ] || die "LAB_TARBALLS must name a directory, not '$LAB_TARBALLS'"
	LAB_TARBALLS=$(realpath -- "$LAB_TARBALLS")
	[ -n "$(source_own_tarballs)" ] || die "LAB_TARBALLS, $LAB_TARBALLS, holds no linux-RELEASE.tar.xz"
fi
series_select "${LAB_BASE-$series_default_base}"
