// Auto Scaling groups. Their tags name the group and say whether instances get them, and their
// subnets are one string.
#include "adapters/aws/hooks/hooks.h"
#include "refold/blanks.h"

#include <string.h>

// The tags, from [{Key, Value, PropagateAtLaunch}], as the API takes them.
static rf_value *of_this_group(rf_operation *op, const rf_value *tags) {
    const rf_value *usual = rf_op_params(op, "{'ResourceId': '$_name', 'ResourceType': "
                                             "'auto-scaling-group', 'PropagateAtLaunch': false}");
    rf_value *all = rf_list(op->arena);
    RF_EACH(tag, tags)
        rf_push(op->arena, all, rf_merge(op->arena, usual, tag->value));
    return all;
}

static bool write_tags(rf_operation *op, const rf_value *set, const rf_value *gone) {
    const rf_value *now = of_this_group(op, rf_count(gone) ? gone : set);
    return !rf_count(now) ||
           rf_op_step(op, rf_count(gone) ? "DeleteTags" : "CreateOrUpdateTags",
                      rf_with(op->arena, NULL, "Tags", now), !rf_count(gone) || !rf_count(set));
}

static bool retag_group(rf_operation *op, const rf_value *all, const rf_value *set,
                        const rf_value *gone) {
    (void)all;
    return write_tags(op, rf_tag_list(op->arena, set), rf_tag_list(op->arena, gone));
}

// The field that an update sets, with the API's names.
static const rf_value *as_sent(rf_operation *op, const char *update, const char *member) {
    return rf_get(
        rf_op_send_fields(op, rf_object(op->arena), op->task->inputs, RF_IN_UPDATE, update),
        member);
}

// The tags that `tag` stands for: not those that refold or AWS adds, unless the manifest has them.
static const rf_value *listed_tags(rf_operation *op, const rf_value *item) {
    rf_value *tags = rf_list(op->arena);
    RF_EACH(tag, rf_get(item, "Tags")) {
        const char *key = rf_get_str(tag->value, "Key");
        bool is_added = rf_starts(key, "refold-") || rf_starts(key, "crossplane-") ||
                        rf_starts(key, "aws:") || rf_eq(key, "AmazonECSManaged");
        if (!is_added || rf_first_with(rf_op_var(op, "tag"), "key", rf_string(op->arena, key)))
            rf_push(op->arena, tags, tag->value);
    }
    return tags;
}

// The entries of `these` for which `others` has none with the same `key`, or, with `compare`, only
// one that differs.
static const rf_value *lacking(rf_arena *arena, const rf_value *these, const rf_value *others,
                               const char *key, bool compare) {
    rf_value *rest = rf_list(arena);
    RF_EACH(each, these) {
        const rf_value *other = rf_first_with(others, key, rf_get(each->value, key));
        if (!other || (compare && !rf_equal(rf_merge(arena, other, each->value), other)))
            rf_push(arena, rest, each->value);
    }
    return rest;
}

// New sources come first, so that the group is never without traffic.
static bool update_traffic(rf_operation *op, const rf_value *item) {
    const rf_value *want = as_sent(op, "traffic", "TrafficSources");
    const rf_value *have = rf_get(item, "TrafficSources");
    const rf_value *missing = lacking(op->arena, want, have, "Identifier", false);
    const rf_value *spare = lacking(op->arena, have, want, "Identifier", false);
    size_t to_do = rf_count(missing) + rf_count(spare);
    const rf_value *next = rf_item(rf_count(missing) ? missing : spare, 0);
    return !to_do ||
           rf_op_step(op, rf_count(missing) ? "AttachTrafficSources" : "DetachTrafficSources",
                      rf_with(op->arena, rf_op_target(op), "TrafficSources[0]", next), to_do == 1);
}

static bool update_group(rf_operation *op, const rf_value *item) {
    if (rf_eq(op->task->call, "traffic"))
        return update_traffic(op, item);
    const rf_value *want = as_sent(op, "tagList", "Tags"), *have = listed_tags(op, item);
    return write_tags(op, lacking(op->arena, want, have, "Key", true),
                      lacking(op->arena, have, want, "Key", false));
}

// A manifest from Crossplane has both the id and the name of a template, and the API takes one.
static void name_template_once(rf_arena *arena, rf_value *holder, const char *path) {
    rf_value *template = rf_edit(arena, rf_without_blanks(arena, rf_at(holder, path)));
    if (rf_get(template, "LaunchTemplateId"))
        rf_set(arena, template, "LaunchTemplateName", NULL);
    if (rf_count(template))
        rf_set_at(arena, holder, path, template);
}

static void amend_mixed_policy(rf_arena *arena, rf_value *params) {
    const char *path = "MixedInstancesPolicy.LaunchTemplate.Overrides";
    const char *pools = "MixedInstancesPolicy.InstancesDistribution.SpotInstancePools";
    name_template_once(arena, params,
                       "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification");
    rf_value *overrides = rf_list(arena);
    RF_EACH(each, rf_at(params, path)) {
        rf_value *override = rf_edit(arena, rf_without_blanks(arena, each->value));
        name_template_once(arena, override, "LaunchTemplateSpecification");
        rf_push(arena, overrides, override);
    }
    if (rf_count(overrides))
        rf_set_at(arena, params, path, overrides);
    if (rf_is_zero(rf_at(params, pools)))
        rf_set_at(arena, params, pools, NULL);
}

static bool amend_group(rf_operation *op, rf_value *params) {
    rf_buf subnets = {.arena = op->arena};
    RF_EACH(subnet, rf_get(params, "VPCZoneIdentifier"))
        rf_buf_format(&subnets, "%s%s", subnets.size ? "," : "",
                      rf_text_of(op->arena, subnet->value));
    rf_set_str(op->arena, params, "VPCZoneIdentifier", subnets.size ? rf_buf_text(&subnets) : NULL);
    name_template_once(op->arena, params, "LaunchTemplate");
    amend_mixed_policy(op->arena, params);
    if (op->task->type != RF_TASK_CREATE)
        return true;
    const rf_value *given = as_sent(op, "tagList", "Tags");
    rf_value *tags =
        rf_edit(op->arena, lacking(op->arena, rf_get(params, "Tags"), given, "Key", false));
    RF_EACH(tag, given)
        rf_push(op->arena, tags, tag->value);
    rf_set(op->arena, params, "Tags", of_this_group(op, tags));
    const char *hooks = "LifecycleHookSpecificationList";
    rf_set(op->arena, params, hooks, rf_without_blanks(op->arena, rf_get(params, hooks)));
    return true;
}

static bool describe_group(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *joined = rf_get_str(item, "VPCZoneIdentifier");
    rf_value *subnets = rf_list(op->arena);
    for (char *rest = rf_blank(joined) ? NULL : rf_strdup(op->arena, joined); rest;)
        rf_push(op->arena, subnets, rf_string(op->arena, strsep(&rest, ",")));
    rf_set(op->arena, fields, "vpcZoneIdentifier", subnets);
    rf_set(op->arena, fields, "tag",
           rf_op_read_named(op, "tag", rf_with(op->arena, NULL, "Tags", listed_tags(op, item))));
    return true;
}

const rf_hooks rf_autoscaling_group_hooks = {
    .name = "autoscaling.AutoscalingGroup",
    .calls = "AttachTrafficSources CreateOrUpdateTags DeleteTags DetachTrafficSources",
    .amend = amend_group,
    .describe = describe_group,
    .update = update_group,
    .retag = retag_group};
