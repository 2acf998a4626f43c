# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The patched tree's kselftests and ibpbctl, built by the tree's own makefiles.
# A stock kernel boots with the same ones: that is the negative control.

# tools_build ARCH: prints their archives.
tools_build()
{
	local dir

	if tree_has "$PATCHED_TREE" tools/ibpbctl/Makefile; then
		rootfs_part "ibpbctl-$1-$(tree_digest "$PATCHED_TREE" '^tools/ibpbctl/|/uapi/')" \
			tools_ibpbctl "$1"
	fi
	for dir in "$LAB_ROOT"/selftests/*/; do
		dir=$(basename "$dir")
		if tree_has "$PATCHED_TREE" "tools/testing/selftests/$dir/Makefile"; then
			tools_collection "$1" "$dir"
		fi
	done
}

# tools_collection ARCH NAME: prints the archive of one kselftest collection.
tools_collection()
{
	local inputs="^tools/testing/selftests/($2/|kselftest/|[^/]*\\t)|/uapi/"

	tree_has "$PATCHED_TREE" "tools/testing/selftests/$2/Makefile" ||
		die "the tree has no kselftest collection '$2'"
	rootfs_part "kselftest-$1-${2//\//-}-$(tree_digest "$PATCHED_TREE" "$inputs")" \
		tools_kselftest "$1" "$2"
}

# tools_make ARCH WHAT DIR MAKE_ARG...
tools_make()
{
	local log=$RUN_DIR/${2//\//-}-$1.log

	logged "$log" "building $2 for $1" make -C "$3" -j "$(nproc)" ARCH="$1" \
		CROSS_COMPILE="$(ini arch "$1" cross)" "${@:4}"
	sed -n '/warning:/p' "$log" | sort -u >&"$PROGRESS"
}

tools_ibpbctl()
{
	mkdir -p "$1/root/bin"
	tools_install_ibpbctl "$1" "$2" "$1/root/bin/ibpbctl"
	rootfs_pack "$1"
}

# tools_install_ibpbctl SCRATCH ARCH FILE
tools_install_ibpbctl()
{
	local workspace

	say "Building ibpbctl for $2"
	workspace_open workspace "tools-$2" "$PATCHED_TREE"
	mkdir -p "$1/work"
	tools_make "$2" ibpbctl "$workspace/tools/ibpbctl" O="$1/work" LDFLAGS=-static
	"$(ini arch "$2" cross)strip" -o "$3" "$1/work/ibpbctl"
	rm -rf "$1/work"
}

# Only the static library, so that the guest needs none.
tools_libcap()
{
	packages_download "$1/work" "$(ini arch "$2" debian)" libcap-dev
	dpkg-deb -x "$1"/work/*.deb "$1/work"
	mv "$1"/work/usr/{include/sys,lib/*/libcap.a} "$1"
	rm -rf "$1/work"
}

tools_kselftest()
{
	tools_install_kselftest "$@"
	rootfs_pack "$1"
}

# tools_install_kselftest DIR ARCH NAME [MAKE_ARG...]: fills DIR/root/kselftest.
tools_install_kselftest()
{
	local out=$1 arch=$2 name=$3 installed=$1/root/kselftest workspace more=()

	say "Building the $name kselftests for $arch"
	workspace_open workspace "tools-$arch" "$PATCHED_TREE"
	logged "$RUN_DIR/headers-$arch.log" "installing the $arch headers" \
		workspace_make "$workspace" "$arch" headers
	mkdir -p "$out/work"
	[ "$name" != arm64 ] || more=(ARM64_SUBTARGETS='signal abi')
	if grep -q -e -lcap "$workspace/tools/testing/selftests/$name/Makefile"; then
		cached "$CACHE/built/libcap-$arch" tools_libcap "$arch"
		more=(USERCFLAGS="-I$CACHE/built/libcap-$arch" USERLDFLAGS="-L$CACHE/built/libcap-$arch")
	fi
	tools_make "$arch" "$name" "$workspace/tools/testing/selftests" O="$out/work" TARGETS="$name" \
		"${more[@]}" "${@:4}" SKIP_TARGETS= FORCE_TARGETS=1 KSFT_INSTALL_PATH="$installed" \
		KHDR_INCLUDES="-isystem $workspace/$OBJECTS/usr/include" install
	# init joins the collections' lists.
	mv "$installed/kselftest-list.txt" "$installed/${name//\//-}.list"
	rm -rf "$out/work"
}
