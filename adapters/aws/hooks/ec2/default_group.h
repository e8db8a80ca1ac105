// The rules of a VPC's default security group, which a manifest gives as `ingress` and `egress`.
// Rules that other resources manage, and so have tagged, are neither shown nor touched.
#ifndef ADAPTERS_AWS_HOOKS_EC2_DEFAULT_GROUP_H
#define ADAPTERS_AWS_HOOKS_EC2_DEFAULT_GROUP_H

#include "adapters/aws/hooks/hooks.h"

// In each of these, `group` has had its `also` reads, and `field` is "ingress" or "egress".

// The field's value for atProvider.
const rf_value *rf_inline_rules_shown(rf_operation *op, const rf_value *group, const char *field);
// Makes the next call that brings the rules to the field's value.
bool rf_inline_rules_update(rf_operation *op, const rf_value *group, const char *field);
// The ids of the rules.
const rf_value *rf_inline_rule_ids(rf_operation *op, const rf_value *group, const char *field);
bool rf_inline_rules_revoke(rf_operation *op, const char *field, const rf_value *ids, bool last);

#endif
