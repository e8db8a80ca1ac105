// Events as bytes: Avro single-object encoding, with the schemas of schemas/events/.
#ifndef REFOLD_CODEC_H
#define REFOLD_CODEC_H

#include "refold/event.h"

// Holds the parsed schemas and reusable Avro values. A codec must be used by only one thread.
typedef struct rf_codec rf_codec;

rf_codec *rf_codec_new(rf_error *err);
void rf_codec_free(rf_codec *codec);

RF_MUST_CHECK bool rf_event_encode(rf_codec *codec, rf_arena *arena, const rf_event *event,
                                   rf_bytes *out, rf_error *err);
// Any bytes are safe to pass. An unknown schema or a damaged record is RF_FATAL. Every string
// that the event's type has is valid UTF-8 and not NULL, and every enum is in range.
RF_MUST_CHECK bool rf_event_decode(rf_codec *codec, rf_arena *arena, rf_bytes bytes,
                                   rf_event *event, rf_error *err);
// Reads the time that every event starts with, without decoding the rest. Returns INT64_MIN if the
// bytes hold no time.
int64_t rf_event_time(rf_bytes bytes);
// The event as a JSON object, with the fields' Avro names. Enums become their symbols, and
// timestamps RFC 3339 text. A field that the schema marks "json": true is parsed, or left out if it
// is blank.
rf_value *rf_event_value(rf_codec *codec, rf_arena *arena, const rf_event *event);

#endif
