// What the kinds' own code and rules share.
#ifndef ADAPTERS_AWS_HOOKS_HOOKS_H
#define ADAPTERS_AWS_HOOKS_HOOKS_H

#include "adapters/cloud/interpreter/interpreter.h"

// An IP protocol's number as EC2 takes it: "6" for tcp, "-1" for all. A name that isn't known is
// returned as it is, and NULL gives NULL.
const char *rf_ip_protocol(rf_arena *arena, const rf_value *protocol);
bool rf_ip_protocol_has_ports(const char *number);
bool rf_ip_protocol_is_icmp(const char *number);

// ICMP has its type and code in a rule's ports.
static inline bool rf_ip_protocol_uses_ports(const char *number) {
    return rf_ip_protocol_has_ports(number) || rf_ip_protocol_is_icmp(number);
}

// Deletes the object versions, given as [{Key, VersionId}], from the task's bucket.
bool rf_s3_delete_versions(rf_operation *op, const rf_value *versions, bool bypass_governance,
                           bool last);
// The versions and delete markers on a page of ListObjectVersions.
rf_value *rf_s3_versions(rf_arena *arena, const rf_value *page);

#endif
