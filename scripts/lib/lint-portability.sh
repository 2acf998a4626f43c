# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154  # scripts/lint sets the variables
# The touched files in other configurations, and after each patch. Needs lint-kernel.sh.

# A configuration proves nothing if Kconfig has turned it into another.
check_other_config()
{
	check_kernel_warnings "$1"
	[ -s "$(survey_of "$1")/objects" ] || echo "it builds none of the touched files"
	sed 's/^/Kconfig dropped /' "$(survey_of "$1")/dropped"
}

lint_configs()
{
	local kernel

	need_source
	sparse_need
	ini_read kernel "$LAB_ROOT/scripts/lint-configs.ini"
	for kernel in $(ini_names kernel | grep '^lint-'); do
		ini_open kernel "$kernel"
		arch_need "$(ini kernel "$kernel" arch)"
		verdict "no new sparse or W=1 warning in ${kernel#lint-}" check_other_config "$kernel"
	done
}

# The kernels to try a patch in: those of the architectures that it touches.
kernels_for_patch()
{
	series_paths "$1" | sed -nE -e 's,^(arch/arm|drivers/net)/.*,arm-debug,p' \
		-e 's,^arch/arm64/.*,arm64-debug,p' -e 's,^arch/x86/.*,x86-kvm,p' | sort -u |
		grep . || echo arm64-debug
}

# compile_prefix KERNEL TREE PATCH: prints the compiler's warnings.
compile_prefix()
{
	local arch sources objects log=$RUN_DIR/prefix-$1-${3##*/}.log

	mapfile -t sources < <(series_paths "$3" | grep -v '^tools/' | grep '\.[cS]$' || true)
	[ ${#sources[@]} -gt 0 ] || return 0
	arch=$(ini kernel "$1" arch)
	say "Compiling ${3##*/} for $1"
	prepare_workspace "$1" "$2" prefix
	mapfile -t objects < <(configured_objects "$arch" "${sources[@]}" | cut -d ' ' -f 1 | sort -u)
	[ ${#objects[@]} -gt 0 ] || return 0
	logged "$log" "compiling ${3##*/} for $1" workspace_make "$arch" "${objects[@]}"
	sed -n '/warning:/p' "$log"
}

check_group_prefixes()
{
	local files patch kernel prefix=$STOCK_TREE

	series_load files "$1"
	for patch in "${files[@]}"; do
		tree_with_mutant prefix "$prefix" "$patch"
		for kernel in $(kernels_for_patch "$patch"); do
			remembered "prefix-$(survey_key "$kernel" "$prefix" "${patch##*/}")" \
				compile_prefix "$kernel" "$prefix" "$patch"
		done
	done
}

lint_prefixes()
{
	local group kernel

	need_source
	for kernel in "${LINT_KERNELS[@]}"; do
		ini_open kernel "$kernel"
		arch_need "$(ini kernel "$kernel" arch)"
	done
	for group in $(series_groups); do
		verdict "each patch of group $group compiles what it touches, without the other groups" \
			check_group_prefixes "$group"
	done
}
