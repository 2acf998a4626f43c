# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds the kit for real boards, and the bare board on which the lab tests it.

KIT_DIR=$LAB_ROOT/scripts/lab/kit

# kit_build ARCH: prints the path of the archive.
kit_build()
{
	local dir

	arch_need "$1"
	dir=$CACHE/built/kit-$1-$({
		compiler_version "$1"
		digest_files "$KIT_DIR"/*
		tree_digest "$PATCHED_TREE" '^tools/|/uapi/'
	} | digest)
	cached "$dir" kit_assemble "$1" >&2
	echo "$dir/kit.tar.gz"
}

kit_assemble()
{
	local out=$1 arch=$2 kit=$1/ibpb-kit names=(ibpb sched_switch stmmac) name

	[ "$arch" != arm64 ] || names+=(pseudo_nmi)
	mkdir -p "$kit/tests"
	for name in "${names[@]}"; do
		(tools_install_kselftest "$out/$name" "$arch" "$name" USERLDFLAGS='-static -s')
		mv "$out/$name/root/kselftest/$name" "$kit/tests"
		rm -rf "${out:?}/$name" "$kit/tests/$name"/{config,settings}
	done
	mv "$kit/tests/sched_switch/switch_bench" "$kit"
	(tools_install_ibpbctl "$out" "$arch" "$kit/ibpbctl")
	install "$KIT_DIR"/{run,compare} "$kit"
	install -m 644 "$KIT_DIR"/{machine,verdicts}.sh "$LAB_ROOT/COPYING" "$kit"
	tar -czf "$out/kit.tar.gz" -C "$out" --sort=name --owner=0 --group=0 --mode=a+rX ibpb-kit
	rm -rf "$kit"
}

# kit_board ARCH: prints an archive of /board, which holds the unpacked kit and klibc's
# shell. It has no other program, and no glibc.
kit_board()
{
	local archive

	archive=$(kit_build "$1")
	archive=${archive%/*}
	rootfs_part "board-${archive##*/kit-}" kit_fill_board "$1" "$archive/kit.tar.gz"
}

kit_fill_board()
{
	local board=$1/root/board deb

	packages_download "$1/all" "$(ini arch "$2" debian)" klibc-utils libklibc
	for deb in "$1"/all/*.deb; do
		dpkg-deb -x "$deb" "$1/all"
	done
	mkdir -p "$board"/{bin,dev,proc,sys,tmp,usr/lib}
	ln -s usr/lib "$board/lib"
	cp "$1/all/usr/lib/klibc/bin/sh" "$board/bin"
	cp "$1"/all/{,usr/}lib/klibc-*.so "$board/usr/lib"
	tar -xf "$3" -C "$board"
	rm -rf "$1/all"
	rootfs_pack "$1"
}
