// How a manifest, EC2's listing and a request each name a source of a security group's rule.
#ifndef ADAPTERS_AWS_HOOKS_EC2_RULE_SOURCES_H
#define ADAPTERS_AWS_HOOKS_EC2_RULE_SOURCES_H

typedef struct {
    const char *field;         // in the manifest
    const char *read;          // in a rule as EC2 lists it
    const char *list, *member; // in a request's IpPermissions
} source_type;

// clang-format off
#define RF_ADDRESS_SOURCES \
    {"cidrBlocks", "CidrIpv4", "IpRanges", "CidrIp"}, \
    {"ipv6CidrBlocks", "CidrIpv6", "Ipv6Ranges", "CidrIpv6"}, \
    {"prefixListIds", "PrefixListId", "PrefixListIds", "PrefixListId"}
// Each kind has its own names for the fields that give a group.
#define RF_GROUP_SOURCE(field) {field, "ReferencedGroupInfo.GroupId", "UserIdGroupPairs", "GroupId"}
// clang-format on

#endif
