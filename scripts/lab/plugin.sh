# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds scripts/lab/plugin/ for the installed QEMU.

# Prints the directory of the plugin API's header, which Debian ships only in QEMU's source.
plugin_header()
{
	local version dir

	version=$(dpkg-query -W -f '${source:Upstream-Version}' qemu-system-common | grep -oE '^[0-9]+\.[0-9]+')
	dir=$CACHE/built/qemu-header-$(digest <<<"$version")
	cached "$dir" plugin_fetch_header "$version" >&2
	echo "$dir"
}

plugin_fetch_header()
{
	packages_download_source "$1/work" qemu "$2" "$(packages_host) $(packages_host)-backports"
	tar -xf "$1"/work/qemu_*.orig.tar.xz -C "$1" --no-same-owner --occurrence \
		--wildcards --transform 's,.*/,,' '*/include/qemu/qemu-plugin.h'
	rm -rf "$1/work"
}

# Prints the compiler's options for that header, one on each line.
plugin_includes()
{
	local dir

	dir=$(plugin_header)
	printf '%s\n' -isystem "$dir"
	grep -q '<glib.h>' "$dir/qemu-plugin.h" || return 0
	packages_need libglib2.0-dev
	pkgconf --cflags-only-I glib-2.0 | xargs -n 1 | sed 's/^-I/-isystem\n/'
}

# Prints the path of the shared object.
plugin_build()
{
	local include dir files=("$LAB_ROOT"/scripts/lab/plugin/*.[ch] "$LAB_ROOT"/scripts/lab/guest/lib/announcement.[h])

	include=$(plugin_header)
	dir=$CACHE/built/plugin-${include##*-}-$(digest_files "${files[@]}")
	cached "$dir" plugin_compile >&2
	echo "$dir/plugin.so"
}

plugin_compile()
{
	local includes

	includes=$(plugin_includes)
	mapfile -t includes <<<"$includes"
	logged "$RUN_DIR/plugin.log" "building the QEMU plugin" \
		gcc -O2 -g -Wall -shared -fPIC -fvisibility=hidden \
		"${includes[@]}" -o "$1/plugin.so" "$LAB_ROOT"/scripts/lab/plugin/*.c
	cat "$RUN_DIR/plugin.log" >&"$PROGRESS"
}
