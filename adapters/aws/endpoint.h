// Where an AWS request goes, and the region that it is signed for.
#ifndef ADAPTERS_AWS_ENDPOINT_H
#define ADAPTERS_AWS_ENDPOINT_H

#include "adapters/aws/settings.h"
#include "adapters/aws/wire/model.h"
#include "adapters/http/message.h"

const char *rf_aws_partition_of(const char *region);
// The region to use for a resource that has none.
const char *rf_aws_default_region(const rf_aws_settings *settings);
const char *rf_aws_signing_region(const rf_aws_settings *settings, const rf_wire_service *service,
                                  const char *region);

// Completes the scheme, host and path of a request from rf_wire_encode. `bucket` is that of an S3
// call, or NULL.
RF_MUST_CHECK bool rf_aws_address(rf_arena *arena, const rf_aws_settings *settings,
                                  const rf_wire_service *service, const char *region,
                                  const char *bucket, rf_http_request *request, rf_error *err);

#endif
