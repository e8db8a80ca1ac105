// Calls to AWS from outside a call table, such as those to STS. adapters/cloud/job.h says when a
// reply is NULL.
//
// `service` names a table in schemas/apis ("ec2"). `params` is the operation's input, or NULL for
// none; it is borrowed only for the call. An input that can't be encoded gives a reply with
// RF_FAULT_INVALID. For S3, the parameter Bucket also chooses the host.
#ifndef ADAPTERS_AWS_CALL_H
#define ADAPTERS_AWS_CALL_H

#include "adapters/cloud/job.h"
#include "adapters/http/message.h"

// A call without effects. Throttling and transient faults are retried before it answers.
const rf_reply *rf_aws_read(rf_job *job, const char *service, const char *operation,
                            const rf_value *params);
// Like rf_aws_read, but follows every page: the value's top-level lists hold the items of all
// pages. If a page fails, that page's error is the reply.
const rf_reply *rf_aws_read_all(rf_job *job, const char *service, const char *operation,
                                const rf_value *params);

// The request's URL, signed with the task's credentials as rf_sigv4_presign does it. Nothing is
// sent. *keys_last_until is when refold will renew those credentials, or RF_NEVER.
const char *rf_aws_presign(rf_job *job, const char *signing_name, rf_http_request request,
                           int64_t life, int64_t *keys_last_until, rf_error *err);

// For a provider's `run`, before any call: renewed keys must be of the batch's account.
void rf_aws_pin_account(rf_job *job);

// The task's region; without one, the configured region; without that, us-east-1.
const char *rf_aws_region(const rf_job *job);
// The partition of rf_aws_region, as in ARNs: "aws", "aws-cn" or "aws-us-gov".
const char *rf_aws_partition(const rf_job *job);

#endif
