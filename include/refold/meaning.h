// Compares fields' values by what they mean, not by how they are spelt: the protocols "tcp" and "6"
// are equal, and so are two IAM policies that differ only in order.
#ifndef REFOLD_MEANING_H
#define REFOLD_MEANING_H

#include "refold/kind.h"

// The normal form: one spelling for all values that mean the same, for natural keys and comparison.
// It is never sent to a cloud. A value that can't be understood is returned as it is. Natural keys
// are stored in the journal, so the normal form of a released key field must never change.
const rf_value *rf_normal(rf_arena *arena, const rf_field *field, const rf_value *value);

// Whether the two values have equal normal forms, or are both zero.
bool rf_means_same(rf_arena *arena, const rf_field *field, const rf_value *a, const rf_value *b);

// Whether the observed value `have` satisfies the desired value `want`. A missing value equals a
// zero value. Object members and tags that `want` omits are unmanaged, and so are ignored.
bool rf_satisfies(rf_arena *arena, const rf_field *field, const rf_value *want,
                  const rf_value *have);

// Whether two objects can't have these values of the field at the same time: overlapping CIDR
// blocks, lists that share an item, or equal values. Zero values never clash.
bool rf_clashes(rf_arena *arena, const rf_field *field, const rf_value *a, const rf_value *b);

#endif
