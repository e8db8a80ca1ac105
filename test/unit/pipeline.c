// Runs of pipelines, with the test in the functions' place, and the rendering of their answers.
#include "test/support/pipeline.h"

#include "refold/cloud.h"
#include "test/support/journal.h"

#include <string.h>

#define WORD "Tr0ub4dor&3/xyzzy"
#define ONE_STEP "[{'step': 'a', 'functionRef': {'name': 'f'}}]"
#define TWO_STEPS                                                                                  \
    "[{'step': 'a', 'functionRef': {'name': 'f'}, 'input': {'n': 1}}, {'step': 'b', "              \
    "'functionRef': {'name': 'g'}}]"
#define WITH_LOGIN                                                                                 \
    "[{'step': 'a', 'functionRef': {'name': 'f'}, 'credentials': [{'name': 'c', 'source': "        \
    "'Secret', 'secretRef': {'namespace': 'ops', 'name': 'login'}}]}]"
#define QUEUE "'apiVersion': 'sqs.aws.upbound.io/v1beta1', 'kind': 'Queue'"
#define SECRET "'apiVersion': 'v1', 'kind': 'Secret'"
#define REGION "'region': 'eu-north-1'"
#define PLAIN_QUEUE "{" QUEUE ", 'spec': {'forProvider': {" REGION "}}}"

typedef struct {
    rf_arena *arena;
    rf_catalog *catalog;
    rf_keys *keys;
    rf_parent parent;
    rf_value *others; // what the functions may require
    const rf_value *remote;
    rf_observed observed[4];
    rf_run *run;
    rf_run_progress at;
    rf_error err;
} world;

static void world_free(world *w) {
    rf_run_free(w->run);
    rf_catalog_free(w->catalog);
}

static world world_new(rf_arena *arena, const char *namespace, const char *steps) {
    world w = {arena, rf_catalog_builtin(rf_rules_named),
               rf_keys_at(arena, "/nonexistent/keys", RF_KEYS_REHEARSED), .others = rf_list(arena)};
    w.parent = composite_with(arena, w.catalog, namespace, json(arena, steps));
    return w;
}

#define WORLD(w, namespace, steps)                                                                 \
    __attribute__((cleanup(world_free))) world w = world_new(arena, namespace, steps)
#define JSON(...) json(arena, rf_format(arena, __VA_ARGS__))

static const char *inputs_now(const world *w) {
    return rf_pipeline_inputs(w->arena, &w->parent, rf_source_of_list(w->others), w->at.answer);
}

static void respond(world *w, const rf_value *response) {
    do // a probe gets the same response
        CHECK(rf_run_advance(w->run, response, rf_source_of_list(w->others), &w->at, &w->err));
    while (rf_run_is_probing(w->run));
}

// Begins a run after the last one, if that has ended.
static void start(world *w) {
    rf_run *last = w->run;
    w->run = rf_run_new(&w->parent, w->at.answer, w->keys, w->remote);
    rf_run_free(last);
    respond(w, NULL);
}

static const rf_value *answer_to(world *w, const rf_value *response) {
    start(w);
    respond(w, response);
    CHECK(w->at.answer);
    return rf_copy(w->arena, w->at.answer);
}

static const rf_value *desiring(rf_arena *arena, const char *resource) {
    return JSON("{'desired': {'resources': {'q': {'resource': %s}}}}", resource);
}

static const char *sealed(world *w, const char *text) {
    return rf_seal(w->arena, w->keys, rf_bytes_of(text), &w->err);
}

static const char *opened(world *w, const rf_value *value) {
    CHECK(rf_holds_sealed(value) && rf_unseal_value(w->arena, w->keys, &value, &w->err));
    return rf_str(value);
}

static const char *base64(rf_arena *arena, const char *text) {
    return rf_base64(arena, rf_bytes_of(text));
}

static void add_secret(world *w, const char *namespace, const char *name, const char *word) {
    rf_arena *arena = w->arena;
    rf_push(arena, w->others,
            JSON("{" SECRET
                 ", 'metadata': {'namespace': '%s', 'name': '%s'}, 'data': {'word': '%s'}}",
                 namespace, name, sealed(w, word)));
}

static rf_observed *observe(world *w, const char *key, const char *entry, const char *object) {
    const rf_value *value = rf_with(w->arena, json(w->arena, object),
                                    "metadata.annotations[crossplane.io/composition-resource-name]",
                                    rf_string(w->arena, entry));
    value = rf_with(w->arena, value, "metadata.name", rf_string(w->arena, strrchr(key, '/') + 1));
    w->parent.observed = w->observed;
    w->observed[w->parent.observed_count] = (rf_observed){key, value, .object = value};
    return &w->observed[w->parent.observed_count++];
}

static rf_rendering rendering_of(world *w, const rf_value *answer) {
    rf_rendering out;
    CHECK_STR(rf_render_answer(w->arena, &w->parent, answer, &out, &w->err) ? "" : w->err.text, "");
    return out;
}

static const char *failure_of(world *w, const rf_value *response) {
    rf_rendering out;
    CHECK(!rf_render_answer(w->arena, &w->parent, answer_to(w, response), &out, &w->err));
    return w->err.text;
}

TEST(each_step_gets_what_the_last_one_gave) {
    WORLD(w, NULL, TWO_STEPS);
    start(&w);
    const rf_value *observed = rf_get(w.at.request, "observed");
    const char *tag = rf_str(rf_at(w.at.request, "meta.tag"));
    CHECK_JSON(rf_get(w.at.request, "input"), "{'n': 1}");
    CHECK_JSON(rf_get(w.at.request, "desired"), "{}");
    CHECK(rf_has_str(rf_at(w.at.request, "meta.capabilities"), "CAPABILITY_REQUIRED_SCHEMAS"));
    respond(&w, JSON("{'meta': {'ttl': '30s'}, 'context': {'k': 1}, 'desired': {'resources': {'x': "
                     "{'resource': %s}, 'y': {'resource': {}}}}}",
                     PLAIN_QUEUE));
    CHECK_STR(w.at.function, "g");
    CHECK(rf_equal(rf_get(w.at.request, "observed"), observed));
    CHECK(!rf_eq(rf_str(rf_at(w.at.request, "meta.tag")), tag));
    CHECK_JSON(rf_get(w.at.request, "context"), "{'k': 1}");
    CHECK_INT(rf_count(rf_at(w.at.request, "desired.resources")), 2);
    respond(&w, JSON("{'meta': {'ttl': '60s'}, 'results': [{'message': 'odd'}], 'desired': "
                     "{'composite': {'resource': {'spec': {'no': 1}, 'status': {'s': 1}}}, "
                     "'resources': {'y': {'ready': 'READY_TRUE', 'resource': %s}}}}",
                     PLAIN_QUEUE));
    CHECK_JSON(w.at.answer, "{'ttl': 30000, 'status': {'s': 1}, 'resources': {'y': {'ready': true, "
                            "'resource': " PLAIN_QUEUE
                            "}}, 'steps': [{'step': 'a', 'function': 'f', 'added': ['x', 'y']}, "
                            "{'step': 'b', 'function': 'g', 'changed': ['y'], 'removed': ['x'], "
                            "'results': [{'severity': 'Warning', 'message': 'odd'}]}]}");
    CHECK_JSON(rendering_of(&w, w.at.answer).warnings, "['step b: odd']");
    CHECK_STR(w.at.inputs, inputs_now(&w));
}

TEST(a_built_in_step_needs_no_call_unless_it_is_overridden) {
    WORLD(w, NULL,
          "[{'step': 'a', 'functionRef': {'name': 'f'}}, {'step': 'b', 'functionRef': {'name': "
          "'function-auto-ready'}}]");
    observe(&w, "queue.sqs.aws.upbound.io/old", "q",
            "{" QUEUE ", 'status': {'conditions': [{'type': 'Ready', 'status': 'True'}]}}");
    CHECK(rf_true(rf_at(answer_to(&w, desiring(arena, PLAIN_QUEUE)), "resources.q.ready")));
    w.remote = json(arena, "['function-auto-ready']");
    start(&w);
    respond(&w, desiring(arena, PLAIN_QUEUE));
    CHECK_STR(w.at.function, "function-auto-ready");
}

TEST(only_what_crossplane_would_show_is_an_input) {
    static const char child[] =
        "{" QUEUE ", 'status': {'requestId': '%d', 'atProvider': {'id': '%s'}, 'conditions': "
        "[{'type': 'Synced', 'message': 'try %d', 'lastTransitionTime': '%d'}]}}";
    WORLD(w, NULL, ONE_STEP);
    const char *hashes[3];
    for (int i = 0; i < 3; i++) {
        w.parent.observed_count = 0;
        w.parent.status =
            JSON("{'own': 1, 'observedGeneration': %d, 'renderedWith': '%d', 'warnings': ['%d']}",
                 i, i, i);
        observe(&w, "queue.sqs.aws.upbound.io/old", "q",
                rf_format(arena, child, i, i < 2 ? "same" : "other", i, i))
            ->connection = JSON("{'word': '%s'}", sealed(&w, WORD));
        hashes[i] = inputs_now(&w);
    }
    CHECK_STR(hashes[0], hashes[1]);
    CHECK(!rf_eq(hashes[1], hashes[2]));
    start(&w);
    const rf_value *composite = rf_at(w.at.request, "observed.composite.resource");
    CHECK_JSON(rf_with(arena, rf_get(composite, "status"), "conditions", NULL), "{'own': 1}");
    CHECK_JSON(rf_at(composite, "spec.resourceRefs"), "[{" QUEUE ", 'name': 'old'}]");
    CHECK_INT(strlen(rf_str(rf_at(composite, "metadata.uid"))), 36);
    CHECK_STR(rf_str(rf_at(w.at.request, "observed.resources.q.connectionDetails.word")),
              base64(arena, WORD));
}

TEST(a_step_repeats_until_its_requirements_hold_still) {
    WORLD(w, NULL,
          "[{'step': 'a', 'functionRef': {'name': 'f'}, 'requirements': {'requiredResources': "
          "[{'requirementName': 'first', " QUEUE ", 'name': 'b'}]}}]");
    rf_push(arena, w.others, json(arena, "{" QUEUE ", 'metadata': {'name': 'b'}}"));
    rf_push(arena, w.others,
            json(arena, "{" QUEUE ", 'metadata': {'name': 'a', 'labels': {'l': 'v'}}}"));
    const rf_value *asking = json(
        arena, "{'context': {'k': 1}, 'desired': {'composite': {'ready': 'READY_FALSE'}}, "
               "'requirements': {'resources': {'all': {" QUEUE "}, 'none': {" QUEUE
               ", 'matchName': 'z'}}, 'extraResources': {'some': {" QUEUE
               ", 'matchLabels': {'labels': {'l': 'v'}}}}, 'schemas': {'q': {" QUEUE
               "}, 'x': {'apiVersion': 'example.org/v1', 'kind': 'XApp'}, 'no': {'kind': 'No'}}}}");
    start(&w);
    CHECK_INT(rf_count(rf_at(w.at.request, "requiredResources.first.items")), 1);
    respond(&w, asking);
    const rf_value *request = w.at.request;
    CHECK_INT(rf_count(rf_get(request, "requiredResources")), 3);
    CHECK_STR(rf_str(rf_at(request, "requiredResources.all.items[1].resource.metadata.name")), "b");
    CHECK_JSON(rf_at(request, "requiredResources.none"), "{}");
    CHECK_INT(rf_count(rf_at(request, "extraResources.some.items")), 1);
    CHECK(rf_at(request, "requiredSchemas.q.openapiV3.properties.spec.properties.forProvider"));
    CHECK(rf_at(request, "requiredSchemas.x.openapiV3.properties.spec.properties.engine"));
    CHECK_JSON(rf_at(request, "requiredSchemas.no"), "{}");
    CHECK_JSON(rf_get(request, "context"), "{'k': 1}");
    CHECK_JSON(rf_get(request, "desired"), "{}");
    respond(&w, asking);
    CHECK(rendering_of(&w, w.at.answer).unready);
    CHECK_STR(w.at.inputs, inputs_now(&w));
    rf_push(arena, w.others, json(arena, "{" QUEUE ", 'metadata': {'name': 'z'}}"));
    CHECK(!rf_eq(w.at.inputs, inputs_now(&w)));
}

TEST(a_change_during_a_run_outdates_its_answer) {
    WORLD(w, NULL, ONE_STEP);
    const rf_value *asking = json(arena, "{'requirements': {'resources': {'all': {" QUEUE "}}}}");
    start(&w);
    respond(&w, asking);
    rf_push(arena, w.others, json(arena, "{" QUEUE ", 'metadata': {'name': 'late'}}"));
    respond(&w, asking);
    CHECK(w.at.answer && !rf_eq(w.at.inputs, inputs_now(&w)));
}

TEST(a_step_is_called_six_times_at_most) {
    WORLD(w, NULL, ONE_STEP);
    int calls = 0;
    for (start(&w); w.at.request; calls++)
        respond(&w, JSON("{'requirements': {'resources': {'r': {" QUEUE ", 'matchName': '%d'}}}}",
                         calls));
    CHECK_INT(calls, 6);
    CHECK_HAS(rf_get_str(w.at.answer, "fatal"), "step a: its requirements still changed");
}

TEST(a_fatal_result_keeps_connection_details_and_doubts_conditions) {
    WORLD(w, NULL, ONE_STEP);
    const rf_value *answer = answer_to(
        &w,
        json(arena, "{'desired': {'composite': {'connectionDetails': {'url': 'YQ==', 'unlisted': "
                    "'Yg=='}}}, 'conditions': [{'type': 'Ready', 'status': "
                    "'STATUS_CONDITION_TRUE'}, {'type': 'Up', 'status': 'STATUS_CONDITION_TRUE', "
                    "'reason': 'Is', 'target': 'TARGET_COMPOSITE_AND_CLAIM'}]}"));
    rf_rendering out = rendering_of(&w, answer);
    CHECK_INT(rf_count(out.connection), 1);
    CHECK_STR(opened(&w, rf_get(out.connection, "url")), "a");
    CHECK_JSON(out.status, "{'claimConditionTypes': ['Up'], 'conditions': [{'type': 'Up', "
                           "'status': 'True', 'reason': 'Is'}]}");
    CHECK_STR(
        failure_of(&w, json(arena,
                            "{'results': [{'severity': 'SEVERITY_FATAL', 'message': 'no\\nway'}], "
                            "'desired': {'resources': {'q': {'resource': " PLAIN_QUEUE "}}}}")),
        "step a: no way");
    CHECK(!rf_get(w.at.answer, "resources"));
    CHECK_STR(rf_str(rf_at(w.at.answer, "conditions[0].status")), "Unknown");
    start(&w);
    CHECK_JSON(rf_at(w.at.request, "observed.composite.connectionDetails"), "{'url': 'YQ=='}");
}

TEST(a_namespaced_composite_gets_no_secret_from_elsewhere) {
    WORLD(w, "shop", ONE_STEP);
    add_secret(&w, "shop", "own", "mine");
    add_secret(&w, "bank", "theirs", WORD);
    rf_push(arena, w.others,
            JSON("{" QUEUE ", 'metadata': {'name': 'q'}, 'spec': {'a': '%s', 'b': 1}}",
                 sealed(&w, WORD)));
    start(&w);
    CHECK(rf_at(w.at.request, "observed.composite.resource.spec.crossplane.compositionRef"));
    respond(&w,
            json(arena, "{'requirements': {'resources': {'s': {" SECRET "}, 'q': {" QUEUE "}}}}"));
    CHECK_INT(rf_count(rf_at(w.at.request, "requiredResources.s.items")), 1);
    CHECK_STR(rf_str(rf_at(w.at.request, "requiredResources.s.items[0].resource.data.word")),
              base64(arena, "mine"));
    CHECK_JSON(rf_at(w.at.request, "requiredResources.q.items[0].resource.spec"), "{'b': 1}");
    respond(&w, json(arena, "{'requirements': {'resources': {'s': {" SECRET
                            ", 'namespace': 'bank', 'matchName': 'theirs'}}}}"));
    CHECK_HAS(rf_get_str(w.at.answer, "fatal"), "can use only that namespace's Secrets");
    CHECK(!rf_get(
        answer_to(
            &w, json(arena, "{'desired': {'composite': {'connectionDetails': {'url': 'YQ=='}}}}")),
        "connection"));
    CHECK_HAS(failure_of(&w, desiring(arena, PLAIN_QUEUE)), "only namespaced resources");
}

TEST(credentials_are_opened_and_must_exist) {
    WORLD(w, "shop", WITH_LOGIN);
    start(&w);
    CHECK_HAS(rf_get_str(w.at.answer, "fatal"), "Secret/ops/login doesn't exist");
    add_secret(&w, "ops", "login", WORD);
    CHECK(!rf_eq(w.at.inputs, inputs_now(&w)));
    start(&w);
    CHECK_STR(rf_str(rf_at(w.at.request, "credentials.c.credentialData.data.word")),
              base64(arena, WORD));
    CHECK_STR(rf_run_redact(arena, w.run, "bad: " WORD ", tr0ub4dor&3..."),
              "bad: (secret), (secret)...");
}

TEST(an_opened_secret_is_sealed_in_every_form) {
    WORLD(w, NULL, WITH_LOGIN);
    add_secret(&w, "ops", "login", WORD "\n");
    const char *forms[] = {rf_format(arena, "is %s!", WORD),
                           base64(arena, WORD),
                           base64(arena, "a" WORD "z"),
                           base64(arena, "ab" WORD),
                           rf_url_encode(arena, WORD, ""),
                           rf_lower(arena, WORD),
                           sealed(&w, "forged")};
    for (size_t i = 0; i < RF_COUNT(forms); i++) {
        const rf_value *response = JSON(
            "{'results': [{'message': '%1$s'}], 'conditions': [{'type': 'T', 'message': '%1$s'}], "
            "'desired': {'composite': {'resource': {'status': {'s': ['%1$s']}}}, 'resources': "
            "{'q': {'resource': {" QUEUE ", 'spec': {'forProvider': {'tags': {'t': '%1$s'}}}}}}}}",
            forms[i]);
        const rf_value *answer = answer_to(&w, response);
        CHECK(!strstr(rf_json(arena, answer), forms[i]));
        CHECK_STR(opened(&w, rf_at(answer, "status.s[0]")), forms[i]);
        CHECK_STR(opened(&w, rf_at(answer, "resources.q.resource.spec.forProvider.tags.t")),
                  forms[i]);
        CHECK(rf_equal(answer, answer_to(&w, response)));
    }
}

TEST(one_value_of_a_credentials_file_is_a_secret) {
    WORLD(w, NULL, WITH_LOGIN);
    add_secret(&w, "ops", "login", "[default]\nkey = wJalrXUtnFEMI/K7MDENG/bPxRfi\n");
    const rf_value *answer =
        answer_to(&w, json(arena, "{'desired': {'composite': {'resource': {'status': {'a': "
                                  "'wJalrXUtnFEMI/K7MDENG/bPxRfi', 'b': 'default'}}}}}"));
    CHECK_JSON(rf_redacted_value(arena, rf_get(answer, "status")),
               "{'a': '(secret)', 'b': 'default'}");
}

TEST(text_that_matches_a_secret_by_chance_stays_clear) {
    static const char *const words[] = {"postgres", "nor", "aws", "Provider"};
    for (size_t i = 0; i < RF_COUNT(words); i++) {
        WORLD(w, NULL, WITH_LOGIN);
        add_secret(&w, "ops", "login", words[i]);
        CHECK(!rf_holds_sealed(answer_to(
            &w,
            desiring(arena, "{" QUEUE
                            ", 'metadata': {'name': 'postgres'}, 'spec': {'forProvider': {" REGION
                            "}}}"))));
    }
}

TEST(a_secret_that_a_function_makes_is_sealed) {
    WORLD(w, NULL, ONE_STEP);
    const rf_value *answer = answer_to(
        &w,
        json(arena,
             "{'desired': {'composite': {'resource': {'status': {'copy': '" WORD
             "', 'host': 'db.example.org'}}}, 'resources': {"
             "'a': {'resource': {" SECRET
             ", 'data': {'raw': 'aGlkZGVu'}, 'stringData': {'password': '" WORD
             "', 'host': 'db.example.org'}}},"
             "'b': {'resource': {'apiVersion': 'example.org/v1', 'kind': 'XApp', 'spec': {'pin': "
             "'hidden-pin'}}},"
             "'c': {'resource': {'apiVersion': 'k.io/v1', 'kind': 'Object', 'spec': {'m': {" SECRET
             ", 'stringData': {'k': 'hidden'}}}}}}}}"));
    CHECK(!strstr(rf_json(arena, answer), WORD) && !strstr(rf_json(arena, answer), "hidden"));
    CHECK_STR(opened(&w, rf_at(answer, "resources.a.resource.data.raw")), "hidden");
    CHECK_STR(opened(&w, rf_at(answer, "resources.a.resource.data.password")), WORD);
    CHECK_STR(opened(&w, rf_at(answer, "resources.b.resource.spec.pin")), "hidden-pin");
    CHECK_STR(rf_str(rf_at(answer, "status.host")), "db.example.org");
    CHECK_HAS(failure_of(&w, desiring(arena, "{" SECRET ", 'data': {'k': '" WORD "'}}")),
              "resource q: data[k] isn't base64");
}

TEST(a_secret_in_a_name_is_an_error) {
    static const char *const places[] = {"'name': '" WORD "'", "'labels': {'l': '" WORD "'}",
                                         "'annotations': {'crossplane.io/external-name': '" WORD
                                         "'}",
                                         "'annotations': {'" WORD "': 'v'}"};
    WORLD(w, NULL, WITH_LOGIN);
    add_secret(&w, "ops", "login", WORD);
    for (size_t i = 0; i < RF_COUNT(places); i++) {
        const rf_value *answer = answer_to(
            &w,
            desiring(arena, rf_format(arena,
                                      "{" QUEUE
                                      ", 'metadata': {%s}, 'spec': {'forProvider': {" REGION "}}}",
                                      places[i])));
        CHECK(!strstr(rf_json(arena, answer), WORD));
        CHECK_HAS(rendering_of(&w, answer).children->incomplete, "can't be kept secret");
    }
    const rf_value *answer =
        answer_to(&w, desiring(arena, "{" QUEUE ", 'spec': {'forProvider': {" REGION
                                      ", 'delaySeconds': '" WORD "'}}}"));
    const char *reason = rendering_of(&w, answer).children->incomplete;
    CHECK_HAS(reason, "delaySeconds");
    CHECK(!rf_has_sealed(reason));
}

TEST(children_are_named_as_in_crossplane) {
    WORLD(w, NULL, ONE_STEP);
    const char *const given[][2] = {{"", "shop-"},
                                    {"'generateName': 'mail-'", "mail-"},
                                    {"'name': 'own', 'generateName': 'mail-'", "own"},
                                    {"'name': 'own'", "old"}};
    for (size_t i = 0; i < RF_COUNT(given); i++) {
        if (i == 3)
            observe(&w, "queue.sqs.aws.upbound.io/old", "q", PLAIN_QUEUE);
        const rf_value *answer = answer_to(
            &w,
            desiring(arena, rf_format(arena,
                                      "{" QUEUE
                                      ", 'metadata': {%s}, 'spec': {'forProvider': {" REGION "}}}",
                                      given[i][0])));
        const rf_child *child = rendering_of(&w, answer).children;
        const char *name = rf_str(rf_at(child->manifest.value, "metadata.name"));
        CHECK(!child->incomplete && !child->ready && rf_starts(name, given[i][1]));
        CHECK_INT(strlen(name), i < 2 ? 10 : 3);
        CHECK_STR(rf_str(rf_at(child->manifest.value, "metadata.ownerReferences[0].name")), "shop");
    }
}

TEST(an_invalid_child_stops_no_other) {
    WORLD(w, NULL, ONE_STEP);
    observe(&w, "queue.sqs.aws.upbound.io/old", "bad", PLAIN_QUEUE);
    rf_rendering out = rendering_of(
        &w,
        answer_to(&w, json(arena,
                           "{'desired': {'composite': {'ready': 'READY_TRUE'}, 'resources': "
                           "{'good': {'resource': " PLAIN_QUEUE "}, 'bad': {'resource': {" QUEUE
                           ", 'spec': {'forProvider': {" REGION ", 'delaySeconds': 'x'}}}}}}}")));
    CHECK_HAS(out.children[0].incomplete, "delaySeconds");
    CHECK(out.children[0].observed && !out.children[1].incomplete && out.children[1].ready);
}

TEST(an_unknown_field_or_kind_is_an_error) {
    WORLD(w, NULL, ONE_STEP);
    CHECK_HAS(failure_of(&w, desiring(arena, "{" QUEUE ", 'spec': {'deletionPolcy': 'Orphan'}}")),
              "deletionPolcy");
    CHECK_HAS(failure_of(&w, desiring(arena, "{'spec': {}}")), "no apiVersion or no kind");
    CHECK_HAS(failure_of(&w, desiring(arena, "{'apiVersion': 'apps/v1', 'kind': 'Deploymnet'}")),
              "resource q: ");
    rf_rendering out;
    CHECK(rf_preview_answer(arena, &w.parent, w.at.answer, &out, &w.err));
    CHECK(out.children->incomplete && rf_at(out.children->manifest.value, "metadata.name"));
}

TEST(a_child_with_a_siblings_id_depends_on_it) {
    WORLD(w, NULL, ONE_STEP);
    observe(&w, "vpc.ec2.aws.upbound.io/v", "net", "{'status': {'atProvider': {'id': 'vpc-1'}}}");
    rf_rendering out = rendering_of(
        &w, answer_to(&w, json(arena,
                               "{'desired': {'resources': {'net': {'resource': {'apiVersion': "
                               "'ec2.aws.upbound.io/v1beta1', 'kind': 'VPC'}}, 'sub': "
                               "{'resource': {'apiVersion': 'ec2.aws.upbound.io/v1beta1', 'kind': "
                               "'Subnet', 'spec': {'forProvider': {'vpcId': 'vpc-1'}}}}}}}")));
    CHECK_JSON(out.children[0].sources, "{}");
    CHECK_JSON(out.children[1].sources, "{'net': false}");
}

TEST(an_answer_fits_a_record) {
    WORLD(w, NULL, ONE_STEP);
    const rf_value *large = rf_string(arena, rf_format(arena, "%1000000d", 1));
    const rf_value *answer =
        answer_to(&w, rf_with(arena, NULL, "desired.composite.resource.status.s", large));
    CHECK_HAS(rf_get_str(answer, "fatal"), "more than 900 kB");
    answer = answer_to(&w, rf_with(arena, NULL, "results[0].message", large));
    CHECK(!rf_get(answer, "fatal") && strlen(rf_json(arena, answer)) < 2000);
}

static bool note_woken(void *woken, const rf_resource *resource) {
    *(bool *)woken |= rf_eq(resource->key, JOURNAL_KEY);
    return true;
}

// Whether applying the manifest wakes the journal's own resource.
static bool apply_wakes(rf_arena *arena, journal *j, rf_graph *graph, const char *key,
                        const char *manifest) {
    bool woken = false;
    rf_event event =
        journal_event(j, (rf_event){.type = RF_APPLIED,
                                    .resource = key,
                                    .applied.manifest = rf_json(arena, json(arena, manifest))});
    CHECK_STR(journal_fold(j, event), "accepted");
    rf_graph_note(graph, &event, &j->verdict);
    rf_graph_flush(graph, note_woken, &woken);
    return woken;
}

TEST(a_change_to_a_selection_in_the_state_wakes_its_composite) {
    static const char *const selectors[] = {"{" SECRET ", 'namespace': 'a', 'matchName': 's'}",
                                            "{" SECRET ", 'namespace': 'a'}",
                                            "{" SECRET ", 'matchLabels': {'labels': {'l': 'v'}}}"};
    for (size_t i = 0; i < RF_COUNT(selectors); i++) {
        WORLD(w, NULL, ONE_STEP);
        JOURNAL(j);
        rf_graph *graph = rf_graph_new(j.state, w.catalog);
        rf_view view = {j.state, graph, .catalog = w.catalog};
        rf_value *awaits = rf_list(arena);
        rf_resource_source source = rf_source_of_view(arena, &view, "", awaits);
        apply_wakes(arena, &j, graph, JOURNAL_KEY, "{}");
        apply_wakes(arena, &j, graph, "secret.v1/b/s", "{'metadata': {'namespace': 'b'}}");
        CHECK_INT(rf_count(source.select(source.context, arena, json(arena, selectors[i]))), 0);
        rf_graph_await(graph, rf_resource_find(j.state, JOURNAL_KEY), awaits);
        CHECK(!apply_wakes(arena, &j, graph, "queue.sqs.aws.upbound.io/s", "{}"));
        CHECK(apply_wakes(arena, &j, graph, "secret.v1/a/s",
                          "{'metadata': {'namespace': 'a', 'labels': {'l': 'v'}}}"));
        CHECK_INT(rf_count(source.select(source.context, arena, json(arena, selectors[i]))), 1);
        rf_graph_free(graph);
    }
}

TEST(a_later_step_cannot_quote_a_secret_that_an_earlier_one_made) {
    WORLD(w, NULL, TWO_STEPS);
    start(&w);
    respond(&w, desiring(arena, "{" SECRET ", 'stringData': {'SECRET_KEY': '" WORD "'}}"));
    CHECK_STR(rf_run_redact(arena, w.run, WORD), "(secret)");
    respond(&w, JSON("{'results': [{'severity': 'SEVERITY_FATAL', 'message': '%s'}]}", WORD));
    CHECK_STR(rf_get_str(w.at.answer, "fatal"), "step b: (secret)");
}
