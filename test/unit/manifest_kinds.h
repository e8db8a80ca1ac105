// Kinds for the tests of validation, so that they don't change with the built-in ones. A program
// includes this once.
#ifndef TEST_UNIT_MANIFEST_KINDS_H
#define TEST_UNIT_MANIFEST_KINDS_H

#include "refold/kind.h"
#include "test/support/check.h"

static bool check_ports(const rf_value *for_provider, const char **field, rf_error *err) {
    *field = "port";
    return !rf_eq(rf_get_str(for_provider, "protocol"), "tcp") ||
           rf_num(rf_get(for_provider, "port")) > 0 ||
           rf_fail(err, RF_BAD_INPUT, "tcp needs a port above zero");
}

static const rf_rules *test_rules_named(const char *name) {
    static const rf_rules ports = {.name = "ports", .check = check_ports};
    return rf_eq(name, ports.name) ? &ports : NULL;
}

static const rf_catalog *test_kinds(void) {
    static const char subnet[] =
        "{kind: Subnet, group: ec2.aws.upbound.io, plural: subnets, versions: [v1beta1, v1beta2],\n"
        " naming: cloud, repeat: tag, unsupported: [poolId, peerIds], fields: {\n"
        "  vpcId: {required: true, ref: {to: ec2.VPC}}}}";
    static const char user[] =
        "{kind: User, group: iam.aws.upbound.io, plural: users, versions: [v1beta1],\n"
        " naming: user, repeat: key, global: true, rules: ports, fields: {\n"
        "  protocol: {means: protocol}, port: {type: integer}, weight: {type: number},\n"
        "  enabled: {type: boolean}, mode: {choices: [fast, slow]}, policy: {means: policy},\n"
        "  ranges: {type: list, means: cidr}, tags: {type: map, means: tags},\n"
        "  groupIds: {type: list, ref: {to: iam.Group, name: groupIdRefs}},\n"
        "  egress: {type: boolean, internal: true},\n"
        "  secrets: {type: object, sensitive: true,\n"
        "            fields: {pin: {type: integer}, blob: {means: json}}},\n"
        "  scan: {type: object, fields: {depth: {type: integer, required: true}}},\n"
        "  attribute: {type: list, of: {type: object,\n"
        "              fields: {name: {required: true}, type: {}}}}}}";
    static rf_catalog *catalog;
    rf_kind_source sources[] = {{"subnet", rf_bytes_of(subnet)}, {"user", rf_bytes_of(user)}};
    rf_error err = {0};
    catalog =
        catalog ? catalog : rf_catalog_new(sources, RF_COUNT(sources), test_rules_named, &err);
    CHECK_STR(err.text, "");
    return catalog;
}

#endif
