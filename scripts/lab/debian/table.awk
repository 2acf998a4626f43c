# SPDX-License-Identifier: GPL-2.0
# Reads recorded lines, "ARCH-BOOT:POLICY-LOAD key=value ...", and prints for each
# architecture the barriers per request, and then their spread and what each policy saves.

# Runs differ by a tenth, which supports two digits.
function print_rates(arch,	row, column, key)
{
	printf "\n%-10s", arch
	for (column = 1; column in policies; column++)
		if ((arch, policies[column]) in ran)
			printf " %13s", policies[column]
	for (row = 1; row in loads; row++) {
		if (!((arch, loads[row]) in ran))
			continue
		printf "\n%-10s", loads[row]
		for (column = 1; column in policies; column++) {
			key = arch SUBSEP policies[column] SUBSEP loads[row]
			if ((key, "ops") in value)
				printf " %13s", sprintf("%.2g", value[key, "barriers"] / value[key, "ops"]) + 0
			else if ((arch, policies[column]) in ran)
				printf " %13s", "-"
		}
	}
	print ""
}

# In whole percent, unless that would round up to 100.
function saved(left, all,	percent)
{
	percent = 100 * (1 - left / all)
	return sprintf(percent < 99.5 ? "%.0f" : "%.1f", percent)
}

# The range of the saving sets each policy's best run against the other's worst.
function print_spreads(arch,	row, column, key, always)
{
	printf "\n%-10s %-13s %8s %15s   %s\n", arch, "Policy", "Barriers", "Range", "Fewer than always"
	for (row = 1; row in loads; row++) {
		always = arch SUBSEP "always" SUBSEP loads[row]
		for (column = 1; column in policies; column++) {
			key = arch SUBSEP policies[column] SUBSEP loads[row]
			if (!((key, "ops") in value))
				continue
			printf "%-10s %-13s %8d %15s", loads[row], policies[column], value[key, "barriers"],
				value[key, "fewest"] " to " value[key, "most"]
			if (policies[column] !~ /^(stock|always)/ && value[always, "fewest"])
				printf "   %4s%% (%s to %s)",
					saved(value[key, "barriers"], value[always, "barriers"]),
					saved(value[key, "most"], value[always, "fewest"]),
					saved(value[key, "fewest"], value[always, "most"])
			print ""
		}
	}
}

BEGIN {
	split("x86 arm64", arches)
	split("stock stock-full always domains domains-stack services stack", policies)
	split("machine pipelines build pgbench select container php journal static redis idle", loads)
}

/ ops=/ {
	arch = policy = load = $1
	sub(/-.*/, "", arch)
	sub(/.*-/, "", load)
	gsub(/^.*:|-[^-]*$/, "", policy)
	for (i = 2; i <= NF; i++) {
		split($i, pair, "=")
		value[arch, policy, load, pair[1]] = pair[2]
	}
	ran[arch]
	ran[arch, load]
	ran[arch, policy]
}

END {
	print "Barriers per request, median of the runs; for machine and idle, in the whole window"
	for (i = 1; i in arches; i++) {
		if (arches[i] in ran) {
			print_rates(arches[i])
			print_spreads(arches[i])
		}
	}
}
