// What can be told of a text from its looks, and the stand-in for a secret in a probe (derived.h).
#ifndef ENGINE_PIPELINE_WORDS_H
#define ENGINE_PIPELINE_WORDS_H

#include "refold/text.h"

// The size of the run of letters and digits that starts the text.
size_t rf_word_size(const char *text);
// The first place at or after `from` where `text` has `part`, or NULL. Short text turns up by
// chance, so it counts only as a whole word.
const char *rf_find_part(const char *text, const char *from, const char *part);
// Whether `public` has each word of the text.
bool rf_has_every_word(const char *public, const char *text);
bool rf_is_text(rf_bytes bytes);
// Whether a word mixes letters, digits and cases as keys and hashes do, and as names don't.
bool rf_is_key_like(const char *word);
// Whether the text is only an ARN, or a host's name with or without a scheme and a port.
bool rf_is_address(const char *text);
// Another secret of the same shape, which a function can most likely still parse. The words that
// `public` has are kept.
rf_bytes rf_stand_in(rf_arena *arena, const char *public, rf_bytes secret);

#endif
