// What admission lets a team do, with the real kinds, the codec and the fold.
#include "test/support/bridged.h"

#include "engine/admission/admission.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/patch/patch.h"
#include "engine/pipeline/sources.h"
#include "engine/spec/team.h"
#include "refold/secret.h"
#include "test/support/snapshots.h"

#define ADMITTED "admitted"
#define NAMED(type, namespace, name, more)                                                         \
    "{" type ",'metadata':{'namespace':'" namespace "','name':'" name "'" more "}"
#define TEAM(name, spec)                                                                           \
    "{'apiVersion':'refold.io/v1','kind':'Team','metadata':{'name':'" name "'},'spec':" spec "}"
#define SHOP(more) TEAM("shop", "{'namespaces':['shop']" more "}")
#define BANK TEAM("bank", "{'namespaces':['bank']}")
#define PLATFORM TEAM("platform", "{'namespaces':[]}")

#define S3 "'apiVersion':'s3.aws.m.upbound.io/v1beta1','kind':'Bucket'"
#define BUCKET_WITH(namespace, metadata, spec)                                                     \
    NAMED(S3, namespace, "b", metadata) ",'spec':{'forProvider':{'region':'us-east-1'}" spec "}}"
#define BUCKET(namespace) BUCKET_WITH(namespace, "", "")
#define BUCKET_KEY "bucket.s3.aws.m.upbound.io/shop/b"
#define NOTED(name, value) BUCKET_WITH("shop", ",'annotations':{'" name "':'" value "'}", "")
#define THROUGH(kind, name) ",'providerConfigRef':{'kind':'" kind "','name':'" name "'}"
#define SHARED(name) BUCKET_WITH("shop", "", THROUGH("ClusterProviderConfig", name))
#define SECRET(namespace, body)                                                                    \
    NAMED("'apiVersion':'v1','kind':'Secret'", namespace, "s", "") body "}"

// Why the request is refused, or ADMITTED. The journal takes its event either way.
static const char *ask(bridged_log *log, rf_request request) {
    rf_arena *arena = log->arena;
    request.manifest = request.manifest ? rf_json(arena, json(arena, request.manifest)) : "";
    request.seen = request.parent ? log->j.source + 1 : 0;
    rf_record record = rf_request_record(arena, &request);
    record.offset = log->j.source + 1;
    rf_part part = rf_decode(arena, &record, NULL);
    rf_batch batch = {0};
    rf_batch_add(&batch, &part);
    rf_admission_gate gate = {log->j.state, log->catalog, log->facts.keys, .graph = log->graph};
    CHECK(rf_admit(&gate, &batch));
    const char *answer = batch.refused ? rf_strdup(arena, batch.first->reason) : ADMITTED;
    rf_arena_free(&batch.arena);
    CHECK(log_admit(log, &request));
    return answer;
}

#define ASK(...) ask(&log, (rf_request){__VA_ARGS__})
#define APPLY(who, text) ASK(RF_OP_APPLY, text, .team = (who))
#define DELETE(who, text) ASK(RF_OP_DELETE, text, .team = (who))
#define APPROVE(who, text) ASK(RF_OP_APPROVE, text, .team = (who))
#define GIVEN(text) CHECK_STR(APPLY("", text), ADMITTED)

static const rf_resource *at(const bridged_log *log, const char *key) {
    return rf_resource_find(log->j.state, key);
}

static void hold(bridged_log *log, const char *key) {
    log_decide(log, key,
               (rf_event){.type = RF_HELD,
                          .held = {"NeedsApproval", "held", .why = RF_CAUSE_REPLACEMENT}});
}

TEST(a_mistake_in_a_team_is_refused) {
    BRIDGED_LOG(log);
    CHECK_HAS(APPLY("", SHOP(",'approvedby':['platform']")), "approvedBy");
    CHECK_HAS(APPLY("", SHOP(",'approvedBy':null")), "is empty");
    CHECK_HAS(APPLY("", SHOP(",'kinds':null")), "is empty");
    CHECK_HAS(APPLY("", SHOP(",'approvedBy':'platform'")), "list");
    CHECK_HAS(APPLY("", SHOP(",'approvedBy':['Platform']")), "a team's name");
    CHECK_HAS(APPLY("", SHOP(",'kinds':['Bucket']")), "KIND.GROUP");
    CHECK_HAS(APPLY("", SHOP(",'kinds':['[a-z]*.io']")), "KIND.GROUP");
    CHECK_HAS(APPLY("", SHOP(",'providerConfigs':['shop-*']")), "not a pattern");
    CHECK_HAS(APPLY("", TEAM("shop", "{'namespaces':['*']}")), "not a pattern");
    CHECK_HAS(APPLY("", TEAM("shop", "{'kinds':['*']}")), "namespaces");
    CHECK_HAS(APPLY("", TEAM("a.b", "{'namespaces':['a']}")), "a team's name");
}

TEST(an_empty_list_allows_nothing) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'kinds':[]"));
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "may not use this kind");
    GIVEN(SHOP(",'providerConfigs':[]"));
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "ProviderConfig default");
    GIVEN(SHOP(",'approvedBy':[]"));
    CHECK(rf_team_needs_review(log.j.state, "shop"));
}

TEST(a_team_without_a_team_object_may_do_nothing) {
    BRIDGED_LOG(log);
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "no Team named shop");
    GIVEN(SHOP(""));
    CHECK_STR(APPLY("shop", BUCKET("shop")), ADMITTED);
    CHECK_STR(DELETE("", SHOP("")), ADMITTED);
    CHECK_HAS(DELETE("shop", BUCKET("shop")), "no Team named shop");
    CHECK(rf_exists(at(&log, BUCKET_KEY)) && rf_team_needs_review(log.j.state, "shop"));
}

TEST(a_narrowed_team_leaves_the_rest_to_administrators) {
    BRIDGED_LOG(log);
    GIVEN(TEAM("shop", "{'namespaces':['shop','till']}"));
    CHECK_STR(APPLY("shop", BUCKET("shop")), ADMITTED);
    hold(&log, BUCKET_KEY);
    GIVEN(TEAM("shop", "{'namespaces':['till']}"));
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "namespace shop");
    CHECK_HAS(DELETE("shop", BUCKET("shop")), "namespace shop");
    CHECK_HAS(APPROVE("shop", BUCKET("shop")), "may not approve");
    CHECK_STR(APPROVE("", BUCKET("shop")), ADMITTED);
}

TEST(a_team_stays_within_its_namespaces_and_kinds) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'kinds':['*.s3.aws.m.upbound.io']"));
    GIVEN(BUCKET("bank"));
    CHECK_STR(APPLY("shop", BUCKET("shop")), ADMITTED);
    CHECK_HAS(APPLY("shop", BUCKET("shop-2")), "namespace shop-2");
    CHECK_HAS(DELETE("shop", BUCKET("bank")), "namespace bank");
    CHECK_HAS(APPROVE("shop", BUCKET("bank")), "may not approve");
    CHECK_HAS(APPLY("shop", SECRET("shop", "")), "may not use this kind");
    GIVEN(SHOP(",'kinds':['*','Secret.v1']"));
    CHECK_STR(APPLY("shop", SECRET("shop", "")), ADMITTED);
    CHECK_HAS(APPLY("shop", SHOP("")), "no namespace");
    CHECK_HAS(DELETE("shop", SHOP("")), "no namespace");
    CHECK_HAS(ASK(RF_OP_PAUSE, .team = "shop"), "only an administrator");
    CHECK(!log.j.state->paused);
}

TEST(a_team_uses_only_its_configs) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'providerConfigs':['shop']"));
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "ProviderConfig default");
    CHECK_HAS(APPLY("shop", SHARED("bank")), "ProviderConfig bank");
    CHECK_STR(APPLY("shop", SHARED("shop")), ADMITTED);
    CHECK_STR(APPLY("shop", BUCKET_WITH("shop", "", THROUGH("ProviderConfig", "own"))), ADMITTED);
    GIVEN(SHARED("bank"));
    CHECK_HAS(APPLY("shop", SHARED("shop")), "as applied");
    CHECK_HAS(DELETE("shop", BUCKET("shop")), "as applied");
}

#define CONFIG(group, credentials)                                                                 \
    NAMED("'apiVersion':'" group "','kind':'ProviderConfig'", "shop", "own", "")                   \
    ",'spec':{'credentials':" credentials "}}"
#define AWS_CONFIG(credentials) CONFIG("aws.m.upbound.io/v1beta1", credentials)
#define FROM_SECRET "{'source':'Secret','secretRef':{'name':'s','key':'k'}}"

TEST(a_teams_own_config_cannot_borrow_the_workers_identity) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    const char *const borrowing[] = {
        AWS_CONFIG("{'source':'IRSA'}"),
        AWS_CONFIG("{'source':'PodIdentity','secretRef':{'name':'s','key':'k'}}"),
        AWS_CONFIG("{'source':'WebIdentity','webIdentity':{'roleARN':'r'}}"),
        CONFIG("kubernetes.m.crossplane.io/v1alpha1", "{'source':'InjectedIdentity'}"),
        CONFIG("kubernetes.m.crossplane.io/v1alpha1", "{'source':'Filesystem','fs':{'path':'k'}}")};
    for (size_t i = 0; i < RF_COUNT(borrowing); i++)
        CHECK_HAS(APPLY("shop", borrowing[i]), "workers' identity");
    CHECK_STR(APPLY("shop", AWS_CONFIG(FROM_SECRET)), ADMITTED);
    CHECK_STR(APPLY("shop", AWS_CONFIG("{'source':'WebIdentity','webIdentity':{'roleARN':'r',"
                                       "'tokenConfig':" FROM_SECRET "}}")),
              ADMITTED);
}

#define POLICY(fields, spec)                                                                       \
    NAMED("'apiVersion':'s3.aws.m.upbound.io/v1beta1','kind':'BucketPolicy'", "shop", "p", "")     \
    ",'spec':{'forProvider':{'region':'us-east-1','policy':'{}'" fields "}" spec "}}"

TEST(a_manifest_names_no_other_namespace) {
    BRIDGED_LOG(log);
    GIVEN(TEAM("shop", "{'namespaces':['shop','till']}"));
    const char *const leaving[] = {
        POLICY(",'bucketRef':{'name':'b','namespace':'bank'}", ""),
        POLICY(",'bucketSelector':{'matchLabels':{'a':'b'},'namespace':'bank'}", ""),
        POLICY("", ",'fieldsFrom':[{'toField':'bucket','fieldPath':'metadata.name','from':{" S3
                   ",'name':'b','namespace':'bank'}}]"),
        BUCKET_WITH("shop", "", ",'writeConnectionSecretToRef':{'name':'s','namespace':'bank'}")};
    for (size_t i = 0; i < RF_COUNT(leaving); i++)
        CHECK_HAS(APPLY("shop", leaving[i]), "names the namespace bank");
    CHECK_STR(APPLY("shop", POLICY(",'bucketRef':{'name':'b','namespace':'till'}", "")), ADMITTED);
}

TEST(a_sealed_value_cannot_be_copied_from_the_journal) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    GIVEN(BANK);
    CHECK_STR(APPLY("bank", SECRET("bank", ",'stringData':{'k':'pin'}")), ADMITTED);
    const char *stored = rf_strdup(arena, at(&log, "secret.v1/bank/s")->manifest);
    const char *copy = rf_json(
        arena, rf_with(arena, json(arena, stored), "metadata.namespace", rf_string(arena, "shop")));
    CHECK_HAS(APPLY("shop", copy), "sealed value");
    CHECK_STR(APPLY("bank", stored), ADMITTED);

    rf_request proven = {RF_OP_APPLY, stored, .team = "bank"};
    rf_add_proof(arena, log.facts.keys, &proven);
    CHECK_HAS(ASK(RF_OP_APPLY, copy, .team = "shop", .proof = proven.proof), "sealed value");
    proven = (rf_request){RF_OP_APPLY, copy, .team = "shop"};
    rf_add_proof(arena, log.facts.keys, &proven);
    CHECK_STR(ask(&log, proven), ADMITTED);
}

// What a patch from `a`, or from `a` and `b`, makes of the source; or else its error.
static const char *patched(rf_arena *arena, const char *how, const char *source) {
    rf_error err = {0};
    const rf_value *patch = json(arena, rf_format(arena, "{'toFieldPath':'out',%s}", how));
    const rf_value *made =
        rf_patch(&(rf_patching){arena, .err = &err}, patch, json(arena, source), rf_object(arena));
    return made ? rf_text_of(arena, rf_get(made, "out")) : rf_strdup(arena, err.text);
}

#define TOKEN "${sealed:k:h:b}"
#define BY_STRING(settings)                                                                        \
    "'fromFieldPath':'a','transforms':[{'type':'string','string':" settings "}]"
#define COMBINED                                                                                   \
    "'type':'CombineFromComposite','combine':{'strategy':'string','string':{'fmt':'%s%s'},'"       \
    "variables':[{'fromFieldPath':'a'},{'fromFieldPath':'b'}]}"
#define JOINED BY_STRING("{'type':'Join','join':{'separator':''}}")
#define PARSED                                                                                     \
    "'fromFieldPath':'a','transforms':[{'type':'convert','convert':{'toType':'object','format':'"  \
    "json'}}]"

TEST(a_patch_passes_a_token_on_and_never_builds_one) {
    const char *const forging[][2] = {
        {COMBINED, "{'a':'${sea','b':'led:k:h:b}'}"},
        {COMBINED, "{'a':'${sealed:k:h:own}$','b':'{sealed:k:h:b}'}"},
        {JOINED, "{'a':['$','{sealed:k:h:b}']}"},
        {BY_STRING("{'type':'Format','fmt':'${%s}'}"), "{'a':'sealed:k:h:b'}"},
        {BY_STRING("{'type':'Convert','convert':'FromBase64'}"), "{'a':'JHtzZWFsZWQ6azpoOmJ9'}"},
        {BY_STRING("{'type':'Convert','convert':'ToLower'}"), "{'a':'${SEALED:generated:1}'}"},
        {BY_STRING("{'type':'Replace','replace':{'search':'-','replace':''}}"),
         "{'a':'$-{sealed:k:h:b}'}"},
        {PARSED, "{'a':'{\\'k\\':\\'\\\\u0024{sealed:k:h:b}\\'}'}"},
        {PARSED, "{'a':'{\\'\\\\u0024{sealed:k:h:b}\\':1}'}"}};
    for (size_t i = 0; i < RF_COUNT(forging); i++)
        CHECK_HAS(patched(arena, forging[i][0], forging[i][1]), "look like a sealed secret");
    CHECK_STR(patched(arena, COMBINED, "{'a':'user:','b':'" TOKEN "'}"), "user:" TOKEN);
    CHECK_STR(patched(arena, JOINED, "{'a':['" TOKEN "','@host']}"), TOKEN "@host");
    CHECK_HAS(patched(arena, BY_STRING("{'type':'Format','fmt':'%q'}"), "{'a':'" TOKEN "'}"),
              "${sealed:derived:");
}

static size_t count_shown(bridged_log *log, const char *team, const char *selector) {
    rf_view view = {.state = log->j.state, .graph = log->graph, .catalog = log->catalog};
    rf_resource_source source = rf_source_of_view(log->arena, &view, team, NULL);
    return rf_count(source.select(source.context, log->arena, json(log->arena, selector)));
}

TEST(functions_are_not_shown_another_teams_secrets) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    GIVEN(BANK);
    GIVEN(SECRET("bank", ",'stringData':{'k':'pin'}"));
    GIVEN(SECRET("shop", ",'stringData':{'k':'own'}"));
#define SECRETS(how) "{'apiVersion':'v1','kind':'Secret'," how "}"
    const char *named = SECRETS("'namespace':'bank','matchName':'s'");
    const char *all = SECRETS("'matchLabels':{'labels':{}}");
    CHECK(count_shown(&log, "shop", named) == 0 && count_shown(&log, "bank", named) == 1);
    CHECK(count_shown(&log, "shop", all) == 1 && count_shown(&log, "", all) == 2);
}

TEST(only_the_named_team_approves) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'approvedBy':['platform']"));
    GIVEN(TEAM("lodger", "{'namespaces':['shop']}"));
    CHECK_STR(ASK(RF_OP_APPLY, BUCKET("shop"), .team = "shop", .adopt = true), ADMITTED);
    CHECK(at(&log, BUCKET_KEY)->side_effect && !at(&log, BUCKET_KEY)->may_adopt);
    CHECK_HAS(APPROVE("shop", BUCKET("shop")), "ask an administrator");
    GIVEN(PLATFORM);
    CHECK_HAS(APPROVE("platform", BUCKET("shop")), "changed meanwhile");
    hold(&log, BUCKET_KEY);
    CHECK_HAS(APPROVE("shop", BUCKET("shop")), "ask team platform or an administrator");
    CHECK_HAS(APPROVE("lodger", BUCKET("shop")), "may not approve");
    CHECK(!at(&log, BUCKET_KEY)->may_replace);
    CHECK_HAS(APPLY("platform", BUCKET("shop")), "can only approve");
    CHECK_HAS(DELETE("platform", BUCKET("shop")), "can only approve");
    CHECK_STR(APPROVE("platform", BUCKET("shop")), ADMITTED);
    CHECK(at(&log, BUCKET_KEY)->may_replace);
}

TEST(annotations_do_not_stand_in_for_the_approver) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'approvedBy':['platform']"));
    CHECK_HAS(APPLY("shop", NOTED("refold.io/replace", "allow")), "can't approve its own");
    CHECK_HAS(APPLY("shop", NOTED("refold.io/delete", "allow")), "can't approve its own");
    CHECK_STR(APPLY("shop", NOTED("refold.io/protect", "true")), ADMITTED);
    CHECK_HAS(APPLY("shop", BUCKET("shop")), "remove refold.io/protect");
    CHECK_HAS(APPLY("shop", NOTED("refold.io/protect", "false")), "remove refold.io/protect");
#define PATCH(entry) NAMED(S3, "shop", "b", ",'annotations':{" entry "}") "}"
    CHECK_HAS(ASK(RF_OP_APPLY, PATCH("'refold.io/protect':null"), .team = "shop", .patch = true),
              "remove refold.io/protect");
    CHECK_HAS(ASK(RF_OP_APPLY, PATCH("'refold.io/delete':'allow'"), .team = "shop", .patch = true),
              "can't approve its own");
    GIVEN(SHOP(",'approvedBy':['platform','shop']"));
    CHECK_STR(APPLY("shop", NOTED("refold.io/replace", "allow")), ADMITTED);
}

#define USAGE(name)                                                                                \
    NAMED("'apiVersion':'protection.crossplane.io/v1beta1','kind':'Usage'", "shop", "u", "")       \
    ",'spec':{'reason':'r','of':{" S3 ",'resourceRef':{'name':'" name "'}}}}"

TEST(a_usage_is_not_lifted_by_pointing_it_elsewhere) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'approvedBy':['platform']"));
    CHECK_STR(APPLY("shop", USAGE("b")), ADMITTED);
    CHECK_STR(APPLY("shop", USAGE("b")), ADMITTED);
    CHECK_HAS(APPLY("shop", USAGE("other")), "point a Usage elsewhere");
}

TEST(a_refused_request_of_a_bridge_leaves_anothers_record_alone) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    GIVEN(BUCKET("bank"));
    rf_bridge_request bridge = {.from = {"east/s3", "u1", 1, 1, 1, .metadata = "aa", .spec = "bb"}};
    CHECK_HAS(ASK(RF_OP_APPLY, BUCKET("bank"), .team = "shop", .bridge = &bridge),
              "namespace bank");
    CHECK(!at(&log, "bucket.s3.aws.m.upbound.io/bank/b")->bridged);
}

#define APP_TYPE(kind) "'apiVersion':'example.org/v1','kind':'" kind "'"
#define XRD                                                                                        \
    "{'apiVersion':'apiextensions.crossplane.io/v1','kind':'CompositeResourceDefinition',"         \
    "'metadata':{'name':'xapps.example.org'},'spec':{'group':'example.org',"                       \
    "'names':{'kind':'XApp','plural':'xapps'},'claimNames':{'kind':'App','plural':'apps'},"        \
    "'versions':[{'name':'v1','served':true,'referenceable':true,'schema':{'openAPIV3Schema':"     \
    "{'type':'object','properties':{'spec':{'type':'object'}}}}}]}}"
#define COMPOSITE(name)                                                                            \
    "{" APP_TYPE("XApp") ",'metadata':{'name':'" name "'},'spec':{'claimRef':{" APP_TYPE(          \
        "App") ",'namespace':'shop','name':'a'}}}"
#define OWNED ",'ownerReferences':[{" APP_TYPE("XApp") ",'name':'x','uid':'1','controller':true}]"
#define BY(key, text) ASK(RF_OP_APPLY, text, .parent = (key))
#define CLAIM_KEY "app.example.org/shop/a"
#define COMPOSITE_KEY "xapp.example.org/x"

TEST(what_a_claim_composes_is_the_teams_and_reaches_no_other) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(",'providerConfigs':['shop']"));
    GIVEN(BANK);
    GIVEN(XRD);
    GIVEN("{" APP_TYPE("XApp") ",'metadata':{'name':'admins'},'spec':{}}");
    CHECK_STR(APPLY("shop", NAMED(APP_TYPE("App"), "shop", "a", "") ",'spec':{}}"), ADMITTED);
    CHECK_HAS(BY(CLAIM_KEY, COMPOSITE("admins")), "to take over");
    CHECK_STR(BY(CLAIM_KEY, COMPOSITE("x")), ADMITTED);
    CHECK_STR(at(&log, COMPOSITE_KEY)->team, "shop");

#define CHILD(namespace, config, more)                                                             \
    BUCKET_WITH(namespace, OWNED, THROUGH("ClusterProviderConfig", config) more)
    CHECK_STR(BY(COMPOSITE_KEY, CHILD("infra", "shop", "")), ADMITTED);
    CHECK_HAS(BY(COMPOSITE_KEY, CHILD("infra", "bank", "")), "ProviderConfig bank");
    CHECK_HAS(BY(COMPOSITE_KEY, CHILD("bank", "shop", "")), "another team's namespace");
    CHECK_HAS(
        BY(COMPOSITE_KEY,
           CHILD("infra", "shop", ",'writeConnectionSecretToRef':{'name':'s','namespace':'bank'}")),
        "another team's namespace");
    CHECK_HAS(BY(COMPOSITE_KEY, TEAM("shop", "{'namespaces':['bank']}")), "only an administrator");
    CHECK_HAS(APPLY("bank", BUCKET_WITH("bank", OWNED, "")), "an owner outside");
}

#define OBJECT(config, manifest)                                                                   \
    "{'apiVersion':'kubernetes.crossplane.io/"                                                     \
    "v1alpha2','kind':'Object','metadata':{'name':'o'" OWNED                                       \
    "},'spec':{'providerConfigRef':{'name':'" config "'},'forProvider':{'manifest':" manifest      \
    "}}}"
#define KUBE_CONFIG(name, credentials)                                                             \
    "{'apiVersion':'kubernetes.crossplane.io/"                                                     \
    "v1alpha1','kind':'ProviderConfig','metadata':{'name':'" name                                  \
    "'},'spec':{'credentials':" credentials "}}"
#define CONFIG_MAP(namespace) NAMED("'apiVersion':'v1','kind':'ConfigMap'", namespace, "c", "") "}"
#define NAMESPACE(name) "{'apiVersion':'v1','kind':'Namespace','metadata':{'name':'" name "'}}"

TEST(a_composed_object_stays_out_of_anothers_namespace_in_the_workers_cluster) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    GIVEN(BANK);
    GIVEN(XRD);
    GIVEN(KUBE_CONFIG("here", "{'source':'InjectedIdentity'}"));
    GIVEN(KUBE_CONFIG("far",
                      "{'source':'Secret','secretRef':{'namespace':'x','name':'s','key':'k'}}"));
    CHECK_STR(APPLY("shop", NAMED(APP_TYPE("App"), "shop", "a", "") ",'spec':{}}"), ADMITTED);
    CHECK_STR(BY(CLAIM_KEY, COMPOSITE("x")), ADMITTED);
    CHECK_HAS(BY(COMPOSITE_KEY, OBJECT("default", CONFIG_MAP("bank"))), "another team's");
    CHECK_HAS(BY(COMPOSITE_KEY, OBJECT("here", CONFIG_MAP("bank"))), "another team's");
    CHECK_HAS(BY(COMPOSITE_KEY, OBJECT("default", NAMESPACE("bank"))), "another team's");
    CHECK_STR(BY(COMPOSITE_KEY, OBJECT("here", NAMESPACE("shop"))), ADMITTED);
    CHECK_STR(BY(COMPOSITE_KEY, OBJECT("far", CONFIG_MAP("bank"))), ADMITTED);
}

#define RELEASE(spec)                                                                              \
    NAMED("'apiVersion':'helm.m.crossplane.io/v1beta1','kind':'Release'", "shop", "r", "")         \
    ",'spec':{" spec "}}"
#define FLOW_TO(field)                                                                             \
    "'fieldsFrom':[{'toField':'" field "','fieldPath':'metadata.name','from':{" S3 ",'name':'b'}}" \
    "]"
#define OWN_OBJECT(spec)                                                                           \
    NAMED("'apiVersion':'kubernetes.m.crossplane.io/v1alpha1','kind':'Object'", "shop", "o", "")   \
    ",'spec':{'forProvider':{'manifest':" CONFIG_MAP("shop") "}" spec "}}"

TEST(a_teams_objects_in_a_cluster_use_only_its_configs) {
    BRIDGED_LOG(log);
    rf_catalog_delegate(log.catalog, "flag", "helm.m.crossplane.io");
    GIVEN(SHOP(",'providerConfigs':['shop']"));
    CHECK_HAS(APPLY("shop", OWN_OBJECT("")), "ProviderConfig default");
    CHECK_STR(APPLY("shop", OWN_OBJECT(THROUGH("ClusterProviderConfig", "shop"))), ADMITTED);
    CHECK_HAS(
        APPLY("shop", OWN_OBJECT(THROUGH(
                          "ClusterProviderConfig",
                          "shop") ",'references':[{'dependsOn':{'name':'o','namespace':'bank'}}]")),
        "names the namespace bank");
    CHECK_HAS(APPLY("shop", RELEASE("'forProvider':{}" THROUGH("ClusterProviderConfig", "bank"))),
              "ProviderConfig bank");
    CHECK_STR(APPLY("shop", RELEASE("'forProvider':{}" THROUGH("ClusterProviderConfig", "shop"))),
              ADMITTED);
    GIVEN(SHOP(",'providerConfigs':['shop','default']"));
    CHECK_HAS(APPLY("shop", RELEASE(FLOW_TO("providerConfigRef.name"))), "choose a config");
    CHECK_HAS(APPLY("shop", RELEASE(FLOW_TO("[forProvider].namespace")
                                        THROUGH("ClusterProviderConfig", "bank"))),
              "choose a config");
}

TEST(a_snapshot_keeps_the_teams) {
    BRIDGED_LOG(log);
    GIVEN(SHOP(""));
    CHECK_STR(APPLY("shop", BUCKET("shop")), ADMITTED);
    rf_bookmark bookmark;
    rf_error err;
    rf_state *copy = snapshot_state(snapshot_of(arena, log.j.state), 1, &bookmark, &err);
    CHECK_STR(rf_resource_find(copy, BUCKET_KEY)->team, "shop");
    CHECK(rf_is_anothers_namespace(copy, "bank", "shop"));
    rf_state_free(copy);
}
