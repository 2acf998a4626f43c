# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154  # scripts/lint sets the variables
# sparse, and gcc with the warnings of W=1, on our user-space C files.

USERSPACE_ARCHES=(arm64 arm x86)
USERSPACE_WARNINGS=(-Wall -Wextra -Wmissing-prototypes -Wold-style-definition
	-Wno-unused-parameter -Wno-sign-compare -Wno-missing-field-initializers)

# The series' tools and selftests, and the lab's programs, headers included.
# The mock of a glue driver is kernel code, which its check builds.
userspace_files()
{
	local path

	series_paths "${patches[@]}" | while read -r path; do
		[[ $path != tools/*.[ch] || -e $STOCK_SOURCE/$path ]] || echo "$PATCHED_TREE/files/$path"
	done
	c_files | sed -n '/\/mocks\/stmmac-glue\.c$/d; /^scripts\//p'
}

userspace_flags()
{
	printf '%s\n' -std=gnu11 -D_GNU_SOURCE=
	case $1 in
	scripts/lab/plugin/*)
		plugin_includes ;;
	*/selftests/*)
		# So that "../kselftest.h" is found.
		echo "-I$STOCK_SOURCE/tools/testing/selftests/kselftest" ;;
	esac
}

# run_sparse ARCH FILE FLAG...: with the cross compiler's headers.
run_sparse()
{
	local compiler includes arch=$1

	compiler=$(ini arch "$1" cross)gcc
	mapfile -t includes < <("$compiler" -E -v -xc /dev/null 2>&1 >/dev/null |
		sed -n '/^#include </,/^End/s/^ /-isystem\n/p')
	[ "$arch" != x86 ] || arch=x86_64
	# libc's htons() knows nothing of the kernel's __be16.
	sparse --arch="$arch" -mhard-float -Wno-bitwise -nostdinc "${includes[@]}" "${@:3}" "$2" 2>&1 ||
		echo "$2: error: sparse failed"
}

# Not ours: warnings in libc's and the kernel's headers, the 0 in libc's mutex
# initializer, and the global functions that the harness makes for a fixture.
our_warnings()
{
	STOCK=$STOCK_SOURCE awk -F : '
		function source_line(file, number,	text) {
			while (number-- > 0)
				getline text <file
			close(file)
			return text
		}
		/plain integer as NULL/ && source_line($1, $2) ~ /PTHREAD_[A-Z]*_INITIALIZER/ { next }
		!/(warning|error): / || /^\/usr\// || index($0, ENVIRON["STOCK"]) == 1 { next }
		/selftests\/.*(symbol|prototype for) .[a-z0-9_]*_(setup|teardown)[^a-z0-9_]/ { next }
		{ print }'
}

# Some programs are for one architecture: take the first that compiles them.
userspace_warnings()
{
	local arch flags output

	mapfile -t flags < <(userspace_flags "$1")
	for arch in "${USERSPACE_ARCHES[@]}"; do
		output=$("$(ini arch "$arch" cross)gcc" -fsyntax-only "${USERSPACE_WARNINGS[@]}" \
			"${flags[@]}" "$1" 2>&1) || continue
		our_warnings <<<"$output"
		run_sparse "$arch" "$1" "${flags[@]}" | our_warnings
		return
	done
	echo "$1 compiles for no architecture:"
	echo "$output"
}

userspace_file()
{
	remembered "userspace-$(cat - "$1" <<<"${1##*/} $2" | digest)" userspace_report "$1"
}

userspace_report()
{
	local report

	report=$(userspace_warnings "$1")
	[ -z "$report" ] || echo "${report//"$PATCHED_TREE/files/"/}"
}

lint_userspace()
{
	local files sources headers tool_version

	need_source
	arch_need "${USERSPACE_ARCHES[@]}"
	plugin_includes >/dev/null
	files=$(userspace_files)
	mapfile -t sources < <(grep '\.c$' <<<"$files")
	mapfile -t headers < <(grep '\.h$' <<<"$files")
	tool_version="$(sparse --version) $(digest_files "${BASH_SOURCE[0]}" "${headers[@]}")"
	verdict "sparse and gcc's warnings on ${#sources[@]} user-space C files" \
		in_parallel userspace_file "$tool_version" "${sources[@]}"
}
