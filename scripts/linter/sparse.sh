# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # series.sh sets the series_* variables
# The sparse of Debian 12 and 13 is too old for the newer bases, whose kbuild may then check nothing.

# sparse_need: puts one that suits the base on the PATH.
sparse_need()
{
	[ "$series_version" != "$series_default_base" ] || return 0
	cached "$CACHE/built/sparse" sparse_compile
	PATH=$CACHE/built/sparse:$PATH
}

sparse_compile()
{
	local log=$RUN_DIR/sparse.log

	packages_download_source "$1/work" sparse 0 sid
	say "Building sparse"
	logged "$log" "unpacking sparse" dpkg-source -x "$1"/work/*.dsc "$1/work/source"
	logged "$log" "building sparse" make -C "$1/work/source" -j "$(nproc)" CC=gcc sparse
	mv "$1/work/source/sparse" "$1"
	rm -rf "$1/work"
}
