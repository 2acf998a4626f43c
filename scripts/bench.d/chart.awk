# SPDX-License-Identifier: GPL-2.0
# Draws the instruction counts in the output of rows.awk as text bars.

BEGIN {
	WIDTH = 50
	print "Kernel instructions, patched against stock (a whole bar is stock's count)\n"
}

$3 == "tail" || $2 == "cond" && $1 !~ /asked/ && $3 ~ /^(syscall|pipe)$/ {
	ratio = $5 / $4
	bar = ""
	for (i = 1; i <= WIDTH || i <= ratio * WIDTH + 0.5; i++)
		bar = bar (i <= ratio * WIDTH + 0.5 ? "#" : ".")
	printf "%-20s %s %5.1f%%\n", ($3 == "tail" ? $1 : $1 " " $3), bar, 100 * ratio
}
