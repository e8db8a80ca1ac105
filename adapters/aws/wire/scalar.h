// Converts scalars between their wire form and the rf_value types that model.h lists.
#ifndef ADAPTERS_AWS_WIRE_SCALAR_H
#define ADAPTERS_AWS_WIRE_SCALAR_H

#include "adapters/aws/wire/model.h"

// Converts a string, number or boolean to the type that model.h gives for the shape, as "80" to 80
// for an integer. NULL if the conversion would lose something. A time may be RFC 3339, an HTTP date
// or seconds since the epoch. The result may borrow from `value`.
const rf_value *rf_wire_scalar(rf_arena *arena, rf_shape_type type, const rf_value *value);
// The wire's text for what rf_wire_scalar gave. `usual` applies if the member names no format.
const char *rf_wire_scalar_text(rf_arena *arena, const rf_member *member, const rf_value *value,
                                rf_wire_time usual);
// Whether a payload is the body as it is, with no markup around it.
static inline bool rf_wire_is_raw(const rf_member *payload) {
    return payload &&
           (payload->shape->type == RF_SHAPE_BLOB || payload->shape->type == RF_SHAPE_STRING);
}

#endif
