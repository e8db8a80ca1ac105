// Which stated fields count as drift, given a live object's managedFields.
#include "test/support/check.h"

#include "adapters/kubernetes/applied.h"
#include "adapters/kubernetes/drift.h"
#include "refold/cluster_object.h"

static const rf_value *entry(rf_arena *arena, const char *manager, const char *fields) {
    rf_value *made = rf_object(arena);
    rf_set_str(arena, made, "manager", manager);
    rf_set_str(arena, made, "operation", "Apply");
    rf_set(arena, made, "fieldsV1", json(arena, fields));
    return made;
}

// `own` is NULL for a server that keeps no managedFields.
static const rf_value *lost(rf_arena *arena, const char *stated, const char *live, const char *own,
                            const char *others) {
    rf_value *entries = rf_list(arena);
    rf_push(arena, entries, own ? entry(arena, "refold", own) : NULL);
    rf_push(arena, entries, others ? entry(arena, "other", others) : NULL);
    return rf_kube_lost_fields(arena, json(arena, stated),
                               rf_with(arena, json(arena, live), "metadata.managedFields", entries),
                               "refold");
}

TEST(a_managed_field_is_intact_whatever_a_webhook_made_of_it) {
    CHECK_JSON(lost(arena, "{'image': 'web'}", "{'image': 'mirror/web'}", "{'f:image': {}}", NULL),
               "[]");
    CHECK_JSON(lost(arena, "{'image': 'web'}", "{'image': 'mirror/web'}", "{}", "{'f:image': {}}"),
               "['image']");
}

TEST(without_managed_fields_values_are_compared) {
    const char *stated = "{'a': {'off': false, 'n': 1}, 'l': [{'x': 1}]}";
    CHECK_JSON(lost(arena, stated, "{'a': {'n': 1}, 'l': [{'x': 1, 'y': 2}]}", NULL, NULL), "[]");
    CHECK_JSON(lost(arena, stated, "{'a': {'n': 2}, 'l': []}", NULL, NULL), "['a.n', 'l']");
}

TEST(an_item_of_a_set_drifts_only_by_going) {
    const char *theirs = "{'f:s': {'v:\\\"b\\\"': {}}}";
    CHECK_JSON(lost(arena, "{'s': ['a']}", "{'s': ['b', 'a']}", "{}", theirs), "[]");
    CHECK_JSON(lost(arena, "{'s': ['a']}", "{'s': ['b']}", "{}", theirs), "['s[0]']");
}

TEST(a_map_that_lost_its_last_member_is_not_taken_for_a_whole_value) {
    const char *stated = "{'m': {'a.b': 1}}", *own = "{'f:m': {}}";
    CHECK_JSON(lost(arena, stated, "{'m': {'a.b': 2}}", own, "{'f:m': {'f:a.b': {}}}"),
               "['m[a.b]']");
    CHECK_JSON(lost(arena, stated, "{'m': {}}", own, NULL), "['m[a.b]']");
    CHECK_JSON(lost(arena, stated, "{'m': {'a.b': '1'}}", own, NULL), "[]");
}

TEST(the_digest_says_nothing_of_a_secrets_values) {
    const char *path = "metadata.annotations.refold-applied";
    const rf_value *secret =
        json(arena, "{'apiVersion': 'v1', 'kind': 'Secret', 'stringData': {'pin': '1234'}}");
    const rf_value *other = rf_with(arena, secret, "stringData.pin", rf_string(arena, "4321"));
    rf_owner_tags tags = {"log", "uid", "token"};
    const rf_value *applied = rf_kube_applied(arena, secret, &tags);
    CHECK(rf_at(applied, path));
    CHECK(rf_equal(rf_at(applied, path), rf_at(rf_kube_applied(arena, other, &tags), path)));
}

TEST(no_part_of_a_name_can_pose_as_another) {
    rf_object_name posing = {"", "Secret.example.org", "", "kube-system/token"}, read;
    CHECK(rf_object_name_parse(arena, rf_object_name_text(arena, posing), &read));
    CHECK_STR(read.group, "");
    CHECK_STR(read.namespace, "");
    CHECK(!rf_object_name_parse(arena, "Secret/a/b/c", &read));
    CHECK(!rf_object_name_parse(arena, "Secret", &read));
}
