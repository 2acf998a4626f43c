// SPDX-License-Identifier: GPL-2.0
/* The kernel's System.map: which function does an address belong to? */
#include <errno.h>
#include <fnmatch.h>

#include "plugin.h"

struct symbol {
	__u64 address;
	char *name;
};

static struct symbol *symbols;
static size_t nr_symbols;

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void add_symbol(__u64 address, const char *name)
{
	static size_t room;

	if (nr_symbols == room) {
		room = room ? 2 * room : 4096;
		symbols = reallocarray(symbols, room, sizeof(*symbols));
		if (!symbols)
			abort();
	}
	symbols[nr_symbols++] = (struct symbol){ address, strdup(name) };
}

bool symbols_load(const char *path)
{
	char line[1024], name[512], type;
	FILE *map = fopen(path, "r");
	__u64 address;

	if (!map)
		return complain("cannot read %s: %s", path, strerror(errno));

	while (fgets(line, sizeof(line), map)) {
		if (sscanf(line, "%llx %c %511s", &address, &type, name) == 3 &&
		    strchr("tTwW", type))
			add_symbol(address, name);
	}
	fclose(map);
	if (!nr_symbols)
		return complain("%s names no function: is it a System.map?", path);

	qsort(symbols, nr_symbols, sizeof(*symbols), by_address);
	return true;
}

/* The last symbol at or below @pc, or -1. */
static long index_at(__u64 pc)
{
	size_t low = 0, high = nr_symbols;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].address <= pc)
			low = middle + 1;
		else
			high = middle;
	}
	return (long)low - 1;
}

/* Of several names for one address, the last in the alphabet: "x", not "_x". */
const char *symbol_at(__u64 pc)
{
	long i = index_at(pc);

	return i < 0 ? "unknown" : symbols[i].name;
}

/* Does any name of the function that holds @pc match? */
bool symbol_matches(__u64 pc, const char *pattern)
{
	long last = index_at(pc);

	for (long i = last; i >= 0 && symbols[i].address == symbols[last].address; i--) {
		if (!fnmatch(pattern, symbols[i].name, 0))
			return true;
	}
	return false;
}

bool symbol_starts(__u64 pc, const char *pattern)
{
	long i = index_at(pc);

	return i >= 0 && symbols[i].address == pc && symbol_matches(pc, pattern);
}

bool symbol_address(const char *name, __u64 *address)
{
	for (size_t i = 0; i < nr_symbols; i++) {
		if (!strcmp(symbols[i].name, name)) {
			*address = symbols[i].address;
			return true;
		}
	}
	return false;
}
