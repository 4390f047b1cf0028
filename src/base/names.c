#include "base/names.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 40 };

const char *names_at(Names names, int index) {
    return *(const char *const *)((const char *)names.rows + (size_t)index * names.row_size);
}

int names_find(Names names, const char *word, size_t length) {
    for (int i = 0; i < names.count; i++) {
        const char *name = names_at(names, i);
        const bool may_match = length == 0 || (*name | ' ') == (*word | ' '); // spares most calls
        if (may_match && strlen(name) == length && strncasecmp(name, word, length) == 0) return i;
    }
    return -1;
}

static int same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, changes and swaps of neighbours: the optimal string alignment distance.
static size_t slips(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            if (cost[i - 1][j] < best) best = cost[i - 1][j] + 1;
            if (cost[i][j - 1] < best) best = cost[i][j - 1] + 1;
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]) && cost[i - 2][j - 2] < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

const char *names_nearest(Names names, const char *word, size_t length) {
    if (length == 0 || length > LONGEST) return NULL;
    const char *nearest = NULL;
    size_t fewest = length / 2 + 1;
    for (int i = 0; i < names.count; i++) {
        const char *name = names_at(names, i);
        size_t count = slips(word, length, name, strnlen(name, LONGEST));
        if (count > 1 && length >= 3 && strncasecmp(name, word, length) == 0) count = 1;
        if (count < fewest) fewest = count, nearest = name;
    }
    return nearest;
}
