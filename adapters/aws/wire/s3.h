// What S3 needs beyond its model.
#ifndef ADAPTERS_AWS_WIRE_S3_H
#define ADAPTERS_AWS_WIRE_S3_H

#include "adapters/aws/wire/model.h"

bool rf_wire_is_s3(const rf_wire_operation *operation);
// XML can't carry every character of an S3 key, so this asks S3 to percent-encode a listing's keys.
const rf_value *rf_wire_s3_params(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *params);
// Undoes that encoding, if the reply says that it was applied.
const rf_value *rf_wire_s3_output(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *output);

#endif
