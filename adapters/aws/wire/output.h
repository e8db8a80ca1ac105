// Reads the parts of a reply by their shapes. A part that doesn't fit spoils the whole reply,
// because leaving it out could make something that exists look absent.
#ifndef ADAPTERS_AWS_WIRE_OUTPUT_H
#define ADAPTERS_AWS_WIRE_OUTPUT_H

#include "adapters/aws/wire/model.h"
#include "adapters/aws/wire/xml.h"
#include "adapters/http/message.h"

typedef struct {
    rf_arena *arena;
    const char *misfit; // the wire name of a member that didn't fit, or NULL
} rf_wire_reader;

// Whether the member is in a reply's body. That includes members that the model places in the URL,
// since a reply has no URL.
bool rf_wire_in_reply_body(const rf_member *member);

// Each gives NULL for what is absent or doesn't fit.
const rf_value *rf_wire_read_xml(rf_wire_reader *reader, const rf_member *member,
                                 const rf_xml *element);
const rf_value *rf_wire_read_json(rf_wire_reader *reader, const rf_member *member,
                                  const rf_value *value);
// For a member that is in the status or the headers.
const rf_value *rf_wire_read_head(rf_wire_reader *reader, const rf_member *member,
                                  const rf_http_response *response, bool lower_keys);

#endif
