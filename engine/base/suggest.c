// Finds the word that a misspelling is closest to, by edit distance.
#include "refold/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 80, MOST_EDITS = 3 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
static size_t edits_between(rf_bytes a, rf_bytes b) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            size_t substitution = above[j - 1] + !alike(a.data[i - 1], b.data[j - 1]);
            row[j] = least(substitution, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

const char *rf_suggest(const char *word, const rf_value *candidates) {
    rf_bytes typed = rf_bytes_of(word);
    if (typed.size > LONGEST_WORD)
        return NULL;
    const char *best = NULL;
    size_t fewest = least(typed.size / 3, MOST_EDITS) + 1;
    RF_EACH(entry, candidates) {
        rf_bytes candidate = rf_bytes_of(rf_str(entry->value));
        bool is_far =
            candidate.size >= typed.size + fewest || typed.size >= candidate.size + fewest;
        if (!candidate.size || candidate.size > LONGEST_WORD || is_far)
            continue;
        size_t edits = edits_between(typed, candidate);
        if (edits < fewest) {
            fewest = edits;
            best = candidate.data;
        }
    }
    return best;
}

bool rf_is_typo(const char *word, const char *meant) {
    rf_bytes typed = rf_bytes_of(word), right = rf_bytes_of(meant);
    return typed.size <= LONGEST_WORD && right.size <= LONGEST_WORD &&
           edits_between(typed, right) <= 1;
}
