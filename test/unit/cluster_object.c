// Readiness, churn and stakes of the objects in a cluster, and the sealing of their secrets.
#include "adapters/secrets/cluster.h"
#include "engine/object/churn.h"
#include "engine/object/readiness.h"
#include "engine/object/stakes.h"
#include "test/support/journal.h"

#define CONDITIONS(list) "{'metadata': {'generation': 2}, 'status': {'conditions': [" list "]}}"
#define READY "{'type': 'Ready', 'status': 'True'}"
#define UNSYNCED "{'type': 'Synced', 'status': 'False', 'reason': 'Down', 'message': 'at 12:01'}"

TEST(each_policy_says_why_an_object_is_not_ready) {
    static const struct {
        rf_readiness readiness;
        const char *live, *why;
    } cases[] = {
        {{RF_READY_WHEN_CREATED, NULL}, CONDITIONS(UNSYNCED), ""},
        {{RF_READY_BY_CONDITION, NULL}, CONDITIONS(UNSYNCED "," READY), ""},
        {{RF_READY_BY_CONDITION, NULL}, CONDITIONS(UNSYNCED), "it has no Ready condition yet"},
        {{RF_READY_BY_CONDITION, NULL},
         CONDITIONS("{'type': 'Ready', 'status': 'True', 'observedGeneration': 1}"),
         "its condition Ready is about an earlier spec"},
        {{RF_READY_WHEN_ALL_TRUE, NULL}, CONDITIONS(READY), ""},
        {{RF_READY_WHEN_ALL_TRUE, NULL}, CONDITIONS(""), "it has no conditions yet"},
        {{RF_READY_WHEN_ALL_TRUE, NULL},
         CONDITIONS(READY "," UNSYNCED),
         "its condition Synced is False (Down)"},
        {{RF_READY_BY_QUERY, "true"},
         "{'metadata': {'generation': 2}, 'status': {'observedGeneration': 1}}",
         "its controller has not yet seen the latest spec"},
        {{RF_READY_BY_QUERY, "object.status.conditions.all(x, x.status == \"True\")"},
         CONDITIONS(READY),
         ""},
        {{RF_READY_BY_QUERY, "object.status.count >= 2.0"}, "{'status': {'count': 2}}", ""},
        {{RF_READY_BY_QUERY, "object.status.count > 2"},
         "{'status': {'count': 2}}",
         "celQuery is false"},
        {{RF_READY_BY_QUERY, "has(object.data.token)"},
         "{'data': {'token': '${sealed:a:b:c}'}}",
         ""},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *why = rf_why_not_ready(arena, cases[i].readiness, json(arena, cases[i].live));
        CHECK_STR(why ? why : "", cases[i].why);
    }
    rf_error err;
    CHECK(!rf_check_readiness_query("self.status.ready", &err));
    CHECK(!rf_check_readiness_query("oldSelf == object", &err));
    CHECK(!rf_check_readiness_query("size(object.status)", &err));
}

// A journal's record of one object, which is read once a minute.
typedef struct {
    rf_arena *arena;
    const rf_value *object, *note;
    int64_t now;
    int events;
} record;

static void observe(record *r, const char *status) {
    const rf_value *live = json(r->arena, rf_format(r->arena, "{'status': {%s}}", status));
    r->now += RF_MINUTE;
    rf_churn churn = rf_churn_of(r->arena, r->object, r->note, live, 0, r->now);
    if (churn.may_wait || rf_equal(live, r->object))
        return;
    r->object = live;
    r->note = churn.note;
    r->events++;
}

static void beat(record *r, int times, const char *rest) {
    for (int i = 0; i < times; i++)
        observe(r, rf_format(r->arena, "'beat': %d, 'at%d': 1%s", i, i, rest));
}

TEST(endless_churn_costs_an_event_an_hour) {
    record r = {.arena = arena};
    beat(&r, 24 * 60, "");
    CHECK(r.events > 24 && r.events < 40);
}

TEST(other_changes_are_recorded_at_once_amid_churn) {
    static const char *const changes[] = {
        ", 'ip': 'b', 'conditions': [" READY "]",
        ", 'ip': 'a', 'conditions': [{'type': 'Ready', 'status': 'False'}]"};
    for (size_t i = 0; i < RF_COUNT(changes); i++) {
        record r = {.arena = arena};
        beat(&r, 200, ", 'ip': 'a', 'conditions': [" READY "]");
        int before = r.events;
        beat(&r, 1, changes[i]);
        CHECK_INT(r.events, before + 1);
    }
}

TEST(the_end_of_a_burst_is_recorded_within_half_of_its_length) {
    for (int length = 1; length < 40; length++) {
        record r = {.arena = arena};
        for (int i = 1; i <= length + length / 2; i++)
            observe(&r, rf_format(arena, "'done': %d", i < length ? i : length));
        CHECK_INT((int)rf_num(rf_at(r.object, "status.done")), length);
        r.now += 2 * RF_HOUR;
        for (int i = 0; i < 2; i++) { // after a rest, the count starts again
            observe(&r, rf_format(arena, "'done': %d", -i));
            CHECK_INT((int)rf_num(rf_at(r.object, "status.done")), -i);
        }
    }
}

static rf_stakes stakes_of(rf_arena *arena, const char *id, const char *applied, const char *live) {
    rf_object_name name;
    CHECK(rf_object_name_parse(arena, id, &name));
    return rf_stakes_in_cluster(name, json(arena, applied), json(arena, live));
}

TEST(stakes_follow_from_the_objects_kind) {
    static const char *const stateful[] = {"Namespace/a",
                                           "PersistentVolume/a",
                                           "PersistentVolumeClaim/n/a",
                                           "StatefulSet.apps/n/a",
                                           "Secret/n/a",
                                           "CustomResourceDefinition.apiextensions.k8s.io/a"};
    for (size_t i = 0; i < RF_COUNT(stateful); i++) {
        rf_stakes stakes = stakes_of(arena, stateful[i], "{}", "{}");
        CHECK(stakes.holds && !stakes.restorable);
    }
    CHECK(!stakes_of(arena, "Deployment.apps/n/a", "{}", "{}").holds);
    CHECK(!stakes_of(arena, "Ingress.networking.k8s.io/n/a", "{}", "{}").holds);
    CHECK(stakes_of(arena, "NetworkPolicy.networking.k8s.io/n/a", "{}", "{}").guards);
    const char *given = "{'stringData': {'a': 'x'}}";
    CHECK(stakes_of(arena, "Secret/n/a", given, "{'data': {'a': 'x'}}").restorable);
    CHECK(!stakes_of(arena, "Secret/n/a", given, "{'data': {'a': 'x', 'b': 'y'}}").restorable);
    CHECK(stakes_of(arena, "Widget.example.org/a", "{}", "{}").holds);
    CHECK(stakes_of(arena, "Widget.example.org/a", "{}", "{}").restorable);
    CHECK(!stakes_of(arena, "Db.example.org/a", "{'spec': {'forProvider': {}}}", "{}").restorable);
}

static bool weakens(rf_arena *arena, const char *from, const char *to) {
    static const char head[] = "{'apiVersion': 'networking.k8s.io/v1', 'kind': 'NetworkPolicy'";
    return rf_guard_weakened_in_cluster(
        json(arena, rf_format(arena, "%s, 'spec': {%s}}", head, from)),
        json(arena, rf_format(arena, "%s, 'spec': {%s}}", head, to)));
}

TEST(a_network_policy_is_weakened_by_what_may_let_more_through) {
    const char *web = "'ingress': [{'ports': [{'port': 80}]}]";
    const char *both = "'policyTypes': ['Ingress', 'Egress']";
    CHECK(weakens(arena, "", web));
    CHECK(weakens(arena, web, "'ingress': [{}]"));
    CHECK(weakens(arena, both, ""));
    CHECK(weakens(arena, "", "'policyTypes': ['Egress']"));
    CHECK(weakens(arena, "", "'podSelector': {'matchLabels': {'a': 'b'}}"));
    CHECK(!weakens(arena, web, ""));
    CHECK(!weakens(arena, "", both));
    CHECK(!weakens(arena, "", "'podSelector': {}, 'egress': [{}]"));
}

static const char *opened(rf_arena *arena, rf_keys *keys, const char *text) {
    rf_bytes clear = {0};
    rf_error err;
    return rf_unseal(arena, keys, text, &clear, &err) ? clear.data : "damaged";
}

static bool shows_nothing(const void *context, const char *text) {
    (void)context;
    (void)text;
    return false;
}

TEST(a_sealed_text_is_encoded_and_decoded_without_a_key) {
    rf_error err;
    rf_keys *keys = rf_keys_at(arena, "/nonexistent/keys", RF_KEYS_REHEARSED);
    const char *text = rf_format(arena, "u:%s", rf_seal(arena, keys, rf_bytes_of("pw"), &err));
    const char *encoded = rf_sealed_as_base64(arena, text);
    CHECK_STR(rf_redacted(arena, encoded), RF_REDACTED);
    CHECK_STR(opened(arena, keys, encoded), "dTpwdw==");
    CHECK_STR(opened(arena, keys, rf_sealed_from_base64(arena, encoded)), "u:pw");
    CHECK_STR(opened(arena, keys, rf_sealed_from_base64(arena, text)), "damaged");
    CHECK_STR(rf_sealed_from_base64(arena, rf_sealed_as_base64(arena, "clear")), "clear");
}

TEST(a_read_is_sealed_where_a_secret_was_written_even_if_its_list_has_moved) {
    rf_error err;
    rf_keys *keys = rf_keys_at(arena, "/nonexistent/keys", RF_KEYS_REHEARSED);
    const char *token = rf_seal(arena, keys, rf_bytes_of("pw"), &err);
    rf_object_history history = {
        .written = json(arena, rf_format(arena, "{'env': [{'name': 'a', 'value': '%s'}]}", token)),
        .shows_secret = shows_nothing};
    const rf_value *read =
        json(arena, "{'env': [{'name': 'new', 'value': 'pw'}, {'name': 'a', 'value': 'drifted'}],"
                    " 'note': '${sealed:x}',"
                    " 'inner': [{'apiVersion': 'v1', 'kind': 'Secret', 'data': {'k': 'eA=='}}]}");
    CHECK_JSON(rf_redacted_value(arena, rf_seal_cluster_object(arena, keys, read, history, &err)),
               "{'env': [{'name': 'new', 'value': 'pw'}, {'name': 'a', 'value': '(secret)'}],"
               " 'note': '(secret)',"
               " 'inner': [{'apiVersion': 'v1', 'kind': 'Secret', 'data': {'k': '(secret)'}}]}");
}
