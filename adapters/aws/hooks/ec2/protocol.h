// IP protocols in security group rules.
#ifndef ADAPTERS_AWS_HOOKS_EC2_PROTOCOL_H
#define ADAPTERS_AWS_HOOKS_EC2_PROTOCOL_H

#include "refold/meaning.h"

// A protocol's number as EC2 takes it: "6" for tcp, "-1" for all. An unknown name is returned as it
// is, and NULL gives NULL.
static inline const char *rf_ip_protocol(rf_arena *arena, const rf_value *protocol) {
    static const rf_field field = {.name = "protocol", .meaning = RF_MEANS_PROTOCOL};
    return protocol ? rf_text_of(arena, rf_normal(arena, &field, protocol)) : NULL;
}

static inline bool rf_ip_protocol_has_ports(const char *number) {
    return rf_eq(number, "6") || rf_eq(number, "17");
}

// A rule for ICMP or ICMPv6 puts the ICMP type in fromPort and the code in toPort.
static inline bool rf_ip_protocol_uses_ports(const char *number) {
    return rf_ip_protocol_has_ports(number) || rf_eq(number, "1") || rf_eq(number, "58");
}

#endif
