// Finds the text in an answer that a function has derived from a secret.
//
// A *probe* is a second run with other secrets of the same shape. A word of the answer depends on
// a secret if the probe's answer lacks it, and a repeat with the real secrets has it again. The
// repeat tells such a word from a random one. A word is a run of letters and digits.
#ifndef ENGINE_PIPELINE_DERIVED_H
#define ENGINE_PIPELINE_DERIVED_H

#include "engine/pipeline/secrets.h"

// The answers are sealed. `probe` and `repeat` are NULL until those runs have ended.
typedef struct {
    const rf_value *last, *answer, *probe, *repeat;
} rf_answers;

// Whether the answer has a word that isn't public or in the last answer, and that the runs so far
// haven't shown to be harmless.
bool rf_may_have_derived(const rf_secrets *s, const rf_answers *answers);
// Learns those words.
void rf_learn_derived(rf_secrets *s, const rf_answers *answers);
// Learns the words of the answer that are pieces of a secret, or of one of its encodings. Says
// whether there were any.
bool rf_learn_pieces(rf_secrets *s, const rf_value *answer);
// A probe can't vary credentials or generated values, and can't tell a random salt from other
// random text. So this learns the new words that look like keys or hashes, unless a probe has
// cleared them. Says whether there were any.
bool rf_learn_uncleared(rf_secrets *s, const rf_answers *answers);
// Learns the words of a failed call's error that look like keys or hashes.
void rf_learn_key_like(rf_secrets *s, const char *text);

#endif
