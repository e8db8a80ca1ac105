// The bridge's rules, case by case, with real admission and the real fold.
#include "test/support/bridged.h"

#include "engine/state/copies.h"
#include "refold/secret.h"
#include "test/support/snapshots.h"

#include <string.h>

#define VPC_AS(group, metadata)                                                                    \
    "{'apiVersion':'" group "/v1beta1','kind':'VPC','metadata':{'name':'main'" metadata "},"       \
    "'spec':{'forProvider':{'region':'us-east-1','cidrBlock':'10.0.0.0/16'}}}"
#define VPC VPC_AS("ec2.aws.upbound.io", "")
#define KEY JOURNAL_KEY
#define CIDR "spec.forProvider.cidrBlock"
#define NOTE(name) "metadata.annotations[" name "]"
#define APPROVE NOTE("refold.io/approve")
#define TERMINATING "{'metadata':{'deletionTimestamp':'1970-01-01T00:00:01Z'}}"

static const rf_value *bridged(bridged_log *log, const char *text) {
    const rf_value *object = kube_create(log, text);
    bridge_settle(log, &object);
    return object;
}

static rf_bridge_verdict edit(bridged_log *log, const rf_value **object, const char *path,
                              const char *text) {
    *object = kube_set(log, *object, path, rf_string(log->arena, text));
    return bridge_settle(log, object).verdict;
}

static rf_bridge_verdict delete_object(bridged_log *log, const rf_value **object) {
    *object = kube_delete(log, *object);
    return bridge_settle(log, object).verdict;
}

static const rf_resource *at(const bridged_log *log, const char *key) {
    return rf_resource_find(log->j.state, key);
}

static const char *cidr(const bridged_log *log) {
    return rf_str(rf_at(rf_json_read(log->arena, at(log, KEY)->manifest), CIDR));
}

static void by_hand(bridged_log *log, rf_op op, const rf_value *manifest) {
    CHECK(log_admit(log, &(rf_request){op, .manifest = rf_json(log->arena, manifest)}));
}

static void hold(bridged_log *log, const char *key, const char *message) {
    log_decide(
        log, key,
        (rf_event){
            .type = RF_HELD,
            .held = {.reason = "NeedsApproval", .message = message, .why = RF_CAUSE_REPLACEMENT}});
}

TEST(the_finalizer_comes_before_the_first_apply) {
    BRIDGED_LOG(log);
    const rf_value *vpc = kube_create(&log, VPC);
    rf_bridge_step step = rf_bridge_next(arena, &log.facts, vpc);
    CHECK_INT(step.action, RF_BRIDGE_FINALIZERS);
    CHECK_JSON(step.finalizers, "['refold.io/log-log1']");
    rf_bridge_verdict verdict = bridge_settle(&log, &vpc).verdict;
    CHECK(verdict.current && !verdict.problem && verdict.resource == at(&log, KEY));
    CHECK(!at(&log, KEY)->may_adopt);
    CHECK_INT(log.events, 1);
}

TEST(bookkeeping_and_defaults_send_nothing) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    edit(&log, &vpc, NOTE("kubectl.kubernetes.io/last-applied-configuration"), "{}");
    edit(&log, &vpc, NOTE("argocd.argoproj.io/tracking-id"), "app");
    vpc = rf_with(arena, vpc, "spec.deletionPolicy", rf_string(arena, "Delete"));
    vpc = rf_with(arena, vpc, "spec.providerConfigRef", json(arena, "{'name':'default'}"));
    bridge_settle(&log, &vpc);
    CHECK_INT(log.events, 1);
    edit(&log, &vpc, "metadata.labels.team", "shop");
    CHECK_HAS(at(&log, KEY)->manifest, "\"team\":\"shop\"");
}

TEST(another_logs_object_is_left_alone) {
    BRIDGED_LOG(log);
    const rf_value *vpc =
        bridged(&log, VPC_AS("ec2.aws.upbound.io", ",'finalizers':"
                                                   "['refold.io/log-other','refold.io/log-log1']"));
    CHECK_JSON(rf_at(vpc, "metadata.finalizers"), "['refold.io/log-other']");
    CHECK_HAS(log.note, "another log");
    CHECK_INT(log.events, 0);
}

TEST(what_a_worker_applied_is_left_alone) {
    BRIDGED_LOG(log);
    const rf_value *vpc =
        bridged(&log, VPC_AS("ec2.aws.upbound.io", ",'annotations':{'refold-log':'log1'}"));
    CHECK(!rf_at(vpc, "metadata.finalizers") && !log.events);
}

TEST(another_controllers_object_is_an_ordinary_manifest) {
    BRIDGED_LOG(log);
    const rf_value *vpc =
        bridged(&log, VPC_AS("ec2.aws.upbound.io",
                             ",'ownerReferences':[{'apiVersion':"
                             "'example.org/v1','kind':'App','name':'shop','controller':true}]"));
    CHECK_HAS(at(&log, KEY)->manifest, "shop"); // for matchControllerRef
    CHECK(edit(&log, &vpc, CIDR, "10.1.0.0/16").current);
}

TEST(a_stale_request_is_skipped) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    const rf_value *old = vpc = kube_set(&log, vpc, CIDR, rf_string(arena, "10.1.0.0/16"));
    rf_request late = rf_bridge_next(arena, &log.facts, old).request;
    edit(&log, &vpc, CIDR, "10.2.0.0/16");
    CHECK(!log_admit(&log, &late));
    CHECK_INT(rf_bridge_next(arena, &log.facts, old).action, RF_BRIDGE_READ);
    rf_bridge_request unconfirmed = *late.bridge;
    unconfirmed.serial = rf_bridged_serial(at(&log, KEY));
    late.bridge = &unconfirmed;
    CHECK(!log_admit(&log, &late));
    CHECK_STR(cidr(&log), "10.2.0.0/16");
}

TEST(a_malformed_header_is_refused) {
    BRIDGED_LOG(log);
    rf_bridge_request nameless = {0};
    CHECK(log_admit(
        &log, &(rf_request){.manifest = rf_json(arena, json(arena, VPC)), .bridge = &nameless}));
    CHECK(!at(&log, KEY));
}

TEST(the_object_stays_until_its_resource_has_gone) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    delete_object(&log, &vpc);
    CHECK(vpc && at(&log, KEY)->deleting && !at(&log, KEY)->side_effect);
    log_decide(&log, KEY, (rf_event){.type = RF_DELETED});
    bridge_settle(&log, &vpc);
    CHECK(!vpc && !log.note);
    CHECK_INT(log.events, 2);
}

TEST(an_edit_just_before_the_deletion_counts) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    vpc = kube_set(&log, vpc, "spec.deletionPolicy", rf_string(arena, "Orphan"));
    delete_object(&log, &vpc);
    CHECK(at(&log, KEY)->deleting);
    CHECK_HAS(at(&log, KEY)->manifest, "Orphan");
}

TEST(an_apply_on_its_way_cannot_outlive_the_object) {
    BRIDGED_LOG(log);
    const rf_value *vpc = kube_create(&log, VPC);
    rf_bridge_step step = rf_bridge_next(arena, &log.facts, vpc);
    vpc = kube_write(&log, vpc, &step);
    rf_request late = rf_bridge_next(arena, &log.facts, vpc).request;
    delete_object(&log, &vpc);
    CHECK(!vpc && !log_admit(&log, &late) && !rf_was_applied(at(&log, KEY)));
}

TEST(a_crds_deletion_deletes_nothing) {
    const char *crds[] = {TERMINATING, "{'metadata':{'creationTimestamp':'2000-01-01T00:00:00Z'}}"};
    for (size_t i = 0; i < RF_COUNT(crds); i++) {
        BRIDGED_LOG(log);
        const rf_value *vpc = bridged(&log, VPC);
        log.crd = json(arena, crds[i]); // the watch hasn't shown it yet
        delete_object(&log, &vpc);
        CHECK(!vpc && !at(&log, KEY)->deleting);
        CHECK_HAS(log.note, "goes with its CRD");
    }
}

TEST(a_namespaces_deletion_is_a_side_effect) {
    for (int with_namespace = 0; with_namespace < 2; with_namespace++) {
        BRIDGED_LOG(log);
        const rf_value *vpc = bridged(&log, VPC_AS("ec2.aws.m.upbound.io", ",'namespace':'a'"));
        log.namespace = with_namespace ? json(arena, TERMINATING) : log.namespace;
        delete_object(&log, &vpc);
        const rf_resource *resource = at(&log, "vpc.ec2.aws.m.upbound.io/a/main");
        CHECK(resource->deleting);
        CHECK_INT(resource->side_effect, with_namespace);
    }
}

TEST(a_protected_object_waits_until_the_protection_is_lifted) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    edit(&log, &vpc, NOTE("refold.io/protect"), "true");
    rf_bridge_verdict verdict = delete_object(&log, &vpc);
    CHECK_STR(verdict.reason, "DeletionRefused");
    CHECK_HAS(verdict.message, "protected");
    CHECK_INT(log.events, 2);
    edit(&log, &vpc, NOTE("refold.io/protect"), "false");
    CHECK(at(&log, KEY)->deleting);
}

TEST(a_typo_shows_as_a_condition_and_sends_nothing) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    rf_bridge_verdict verdict = edit(&log, &vpc, "spec.forProvider.cidrBlok", "10.1.0.0/16");
    CHECK(verdict.problem == RF_BRIDGE_REJECTED && !verdict.current && verdict.resource);
    CHECK(rf_starts(verdict.message, "spec.forProvider.cidrBlok: "));
    CHECK_INT(log.events, 1);
}

TEST(a_workers_refusal_is_retried_only_after_a_change) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    vpc = kube_set(&log, vpc, CIDR, rf_string(arena, "10.1.0.0/16"));
    rf_request request = rf_bridge_next(arena, &log.facts, vpc).request;
    request.manifest = rf_json(arena, rf_with(arena, vpc, "spec.unknown", rf_bool(true)));
    CHECK(log_admit(&log, &request));
    CHECK_HAS(bridge_settle(&log, &vpc).verdict.message, "spec.unknown");
    CHECK_STR(at(&log, KEY)->bridged->copies->from.spec, "");
    by_hand(&log, RF_OP_APPLY, json(arena, VPC_AS("ec2.aws.m.upbound.io", "")));
    CHECK(!bridge_settle(&log, &vpc).verdict.problem);
    CHECK_STR(cidr(&log), "10.1.0.0/16");
}

TEST(an_approval_answers_only_the_hold_that_was_shown) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    vpc = kube_set(&log, vpc, APPROVE, rf_string(arena, "2")); // too early
    edit(&log, &vpc, CIDR, "10.1.0.0/16");
    hold(&log, KEY, "replace?");
    CHECK_HAS(bridge_settle(&log, &vpc).verdict.message, "refold.io/approve: \"2.2\"");
    edit(&log, &vpc, APPROVE, "20");
    CHECK(!at(&log, KEY)->may_replace);
    hold(&log, KEY, "replace?");
    CHECK_HAS(bridge_settle(&log, &vpc).verdict.message, "refold.io/approve: \"2\"");
    hold(&log, KEY, "something else?"); // while the bridge is down
    edit(&log, &vpc, APPROVE, "2");
    CHECK(!at(&log, KEY)->may_replace);
    hold(&log, KEY, "something else?");
    bridge_settle(&log, &vpc);
    edit(&log, &vpc, APPROVE, "2.2");
    CHECK(at(&log, KEY)->may_replace);
    int64_t approved = at(&log, KEY)->approved;
    hold(&log, KEY, "something else?");
    CHECK_HAS(bridge_settle(&log, &vpc).verdict.message, "\"2.3\"");
    CHECK_INT(at(&log, KEY)->approved, approved);
}

TEST(another_cluster_with_another_spec_needs_approval) {
    BRIDGED_LOG(log);
    const rf_value *east = bridged(&log, VPC);
    edit(&log, &east, CIDR, "10.1.0.0/16");
    log.facts.cluster = "west";
    const rf_value *west = bridged(&log, VPC);
    CHECK_STR(bridge_settle(&log, &west).verdict.reason, "Superseded");
    delete_object(&log, &west);
    CHECK(!west && !at(&log, KEY)->deleting);
    west = bridged(&log, VPC_AS("ec2.aws.upbound.io", ",'annotations':{'refold.io/approve':'1'}"));
    CHECK_STR(cidr(&log), "10.1.0.0/16");
    CHECK(edit(&log, &west, APPROVE, "1.2").current);
    CHECK_STR(cidr(&log), "10.0.0.0/16");
}

TEST(the_wrong_cluster_deletes_nothing_though_its_manifests_are_the_same) {
    const char *flags[] = {NULL, "eas", "west"};
    for (size_t i = 0; i < RF_COUNT(flags); i++) {
        BRIDGED_LOG(log);
        const rf_value *east = bridged(&log, VPC);
        log.facts.cluster = "west";
        log.facts.take_over_from = flags[i];
        const rf_value *west = bridged(&log, VPC);
        CHECK_HAS(bridge_settle(&log, &west).verdict.message, "--take-over-from east;");
        CHECK(!rf_bridge_drives(arena, &log.facts, at(&log, KEY)));
        delete_object(&log, &west);
        CHECK(!west && !at(&log, KEY)->deleting);
        log.facts.cluster = "east";
        CHECK(bridge_settle(&log, &east).verdict.current);
    }
}

TEST(a_move_takes_what_was_refused_before_unless_it_differs) {
    BRIDGED_LOG(log);
    const rf_value *east = bridged(&log, VPC);
    log.facts.cluster = "west";
    const rf_value *west = bridged(&log, VPC);
    edit(&log, &west, CIDR, "10.1.0.0/16");
    log.facts.take_over_from = "east";
    CHECK_HAS(bridge_settle(&log, &west).verdict.message, "manifests differ");
    log.facts.cluster = "east";
    edit(&log, &east, CIDR, "10.1.0.0/16");
    log.facts.cluster = "west";
    CHECK(bridge_settle(&log, &west).verdict.current);
    delete_object(&log, &west);
    CHECK(at(&log, KEY)->deleting);
}

TEST(a_move_with_the_same_manifests_leaves_the_old_cluster_powerless) {
    BRIDGED_LOG(log);
    const rf_value *east = bridged(&log, VPC);
    log.facts.cluster = "west";
    log.facts.take_over_from = "east";
    const rf_value *west =
        bridged(&log, VPC_AS("ec2.aws.upbound.io", ",'labels':{'app.kubernetes.io/instance':'b'}"));
    CHECK(edit(&log, &west, CIDR, "10.1.0.0/16").current);
    log.facts.cluster = "east";
    log.facts.take_over_from = "west"; // or two bridges could pass it back and forth for ever
    CHECK_INT(bridge_settle(&log, &east).verdict.problem, RF_BRIDGE_SUPERSEDED);
    CHECK_INT(edit(&log, &east, CIDR, "10.1.0.0/16").problem, RF_BRIDGE_SUPERSEDED);
    delete_object(&log, &east);
    CHECK(!east && !at(&log, KEY)->deleting);
}

TEST(a_restored_cluster_rolls_nothing_back) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC), *backup = vpc;
    edit(&log, &vpc, CIDR, "10.1.0.0/16");
    CHECK_HAS(bridge_settle(&log, &backup).verdict.message, "restore");
    for (int i = 0; i < 3; i++) // until its generation has overtaken the log's
        edit(&log, &backup, "spec.forProvider.tags.n", rf_format(arena, "%d", i));
    CHECK_STR(cidr(&log), "10.1.0.0/16");
    backup = kube_set(&log, backup, "spec", rf_get(vpc, "spec"));
    CHECK(bridge_settle(&log, &backup).verdict.current);
}

TEST(a_restored_cluster_brings_nothing_back) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC), *backup = vpc;
    delete_object(&log, &vpc);
    log_decide(&log, KEY, (rf_event){.type = RF_DELETED});
    CHECK_HAS(bridge_settle(&log, &backup).verdict.message, "was deleted");
    CHECK(!rf_exists(at(&log, KEY)));
}

TEST(a_recreated_object_is_applied_unless_a_backup_made_it) {
    BRIDGED_LOG(log);
    const rf_value *old = bridged(&log, VPC);
    edit(&log, &old, CIDR, "10.1.0.0/16");
    bridged(&log, VPC_AS("ec2.aws.upbound.io", ",'labels':{'velero.io/restore-name':'r'}"));
    CHECK_STR(cidr(&log), "10.1.0.0/16");
    bridged(&log, VPC);
    CHECK_STR(cidr(&log), "10.0.0.0/16");
    old = kube_delete(&log, old); // as a stale watch may show it
    CHECK_INT(rf_bridge_next(arena, &log.facts, old).action, RF_BRIDGE_READ);
}

TEST(the_last_writer_wins_over_the_command_line) {
    BRIDGED_LOG(log);
    const rf_value *vpc = bridged(&log, VPC);
    by_hand(&log, RF_OP_APPLY, rf_with(arena, vpc, CIDR, rf_string(arena, "10.1.0.0/16")));
    CHECK_STR(bridge_settle(&log, &vpc).verdict.reason, "Overridden");
    CHECK_STR(cidr(&log), "10.1.0.0/16");
    CHECK(edit(&log, &vpc, APPROVE, "1").current);
    CHECK_STR(cidr(&log), "10.0.0.0/16");
    by_hand(&log, RF_OP_DELETE, vpc);
    log_decide(&log, KEY, (rf_event){.type = RF_DELETED});
    CHECK_HAS(bridge_settle(&log, &vpc).verdict.message, "deleted");
    delete_object(&log, &vpc);
    CHECK(!vpc && !rf_exists(at(&log, KEY)));
}

TEST(an_old_object_does_not_undo_the_command_line) {
    BRIDGED_LOG(log);
    const rf_value *vpc = kube_create(&log, VPC);
    log.j.now = log.clock + RF_MINUTE;
    by_hand(&log, RF_OP_APPLY, rf_with(arena, vpc, CIDR, rf_string(arena, "10.1.0.0/16")));
    CHECK_STR(bridge_settle(&log, &vpc).verdict.reason, "Superseded");
    log.clock += RF_HOUR;
    bridged(&log, VPC);
    CHECK_STR(cidr(&log), "10.0.0.0/16");
}

TEST(crossplanes_objects_wait_until_it_has_stopped) {
    BRIDGED_LOG(log);
    const rf_value *vpc =
        bridged(&log, VPC_AS("ec2.aws.upbound.io",
                             ",'finalizers':['finalizer.managedresource.crossplane.io']"));
    CHECK_HAS(log.note, "Crossplane's finalizer");
    log.facts.crossplane = RF_CROSSPLANE_RUNNING;
    bridged(&log, VPC);
    CHECK_HAS(log.note, "is running");
    CHECK_INT(log.events, 0);
    log.facts.crossplane = RF_CROSSPLANE_STOPPED;
    bridge_settle(&log, &vpc);
    CHECK(at(&log, KEY)->may_adopt);
    CHECK_JSON(rf_at(vpc, "metadata.finalizers"), "['refold.io/log-log1']");
}

TEST(a_provider_holds_only_its_own_groups) {
    const struct {
        const char *image, *crd;
        double replicas;
        rf_crossplane expected;
    } cases[] = {
        {"x.io/upbound/provider-aws-ec2:v2", "vpcs.ec2.aws.upbound.io", 1, RF_CROSSPLANE_RUNNING},
        {"x.io/upbound/provider-aws-ec2:v2", "vpcs.ec2.aws.m.upbound.io", 0, RF_CROSSPLANE_STOPPED},
        {"x.io/upbound/provider-aws-s3:v2", "vpcs.ec2.aws.upbound.io", 1, RF_CROSSPLANE_UNSEEN},
        {"provider-aws@sha256:00", "vpcs.ec2.aws.upbound.io", 1, RF_CROSSPLANE_RUNNING},
        {"provider-family-aws", "vpcs.ec2.aws.upbound.io", 1, RF_CROSSPLANE_UNSEEN},
        {"provider-family-aws", "providerconfigs.aws.upbound.io", 1, RF_CROSSPLANE_RUNNING},
        {"provider-helm:v1", "objects.kubernetes.crossplane.io", 1, RF_CROSSPLANE_UNSEEN},
    };
    const rf_value *base = json(arena, "{'metadata':{'ownerReferences':[{'kind':'ProviderRevision',"
                                       "'name':'p-1'}]}}");
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const rf_value *deployment = rf_with(
            arena, rf_with(arena, base, "spec.replicas", rf_number(arena, cases[i].replicas)),
            "spec.template.spec.containers[0].image", rf_string(arena, cases[i].image));
        const rf_value *crd = rf_with(arena, NULL, "metadata.name", rf_string(arena, cases[i].crd));
        CHECK_INT(rf_crossplane_of(deployment, crd), cases[i].expected);
    }
    CHECK_INT(rf_crossplane_of(base, base), RF_CROSSPLANE_RUNNING); // the CRD's own revision
    const rf_value *core =
        json(arena, "{'spec':{'template':{'metadata':{'labels':{'app':'crossplane'}}}}}");
    CHECK_INT(rf_crossplane_of(core, json(arena, "{'metadata':{'name':'compositions."
                                                 "apiextensions.crossplane.io'}}")),
              RF_CROSSPLANE_RUNNING);
    const rf_value *replaced =
        json(arena, "{'metadata':{'name':'xs.a.example','annotations':{'refold.io/xrd':'xs'}}}");
    CHECK_INT(rf_crossplane_of(core, replaced), RF_CROSSPLANE_UNSEEN);
    CHECK_INT(
        rf_crossplane_of(rf_with(arena, core, "spec.replicas", rf_number(arena, 0)), replaced),
        RF_CROSSPLANE_STOPPED);
    CHECK(rf_is_crossplane(core) && !rf_is_crossplane(json(arena, "{}")));
}

#define XRD                                                                                        \
    "{'apiVersion':'apiextensions.crossplane.io/v1','kind':'CompositeResourceDefinition',"         \
    "'metadata':{'name':'xnets.example.org'},'spec':{'group':'example.org','names':{'kind':"       \
    "'XNet','plural':'xnets'},'versions':[{'name':'v1','served':true,'referenceable':true,"        \
    "'schema':{'openAPIV3Schema':{'type':'object','properties':{'spec':{'type':'object'}}}}}]}}"

TEST(a_composed_object_comes_over_once_its_xrd_has) {
    BRIDGED_LOG(log);
    const rf_value *composite = bridged(
        &log, "{'apiVersion':'example.org/v1','kind':'XNet','metadata':{'name':'n'},'spec':{}}");
    const rf_value *vpc = bridged(
        &log, VPC_AS("ec2.aws.upbound.io",
                     ",'labels':{'crossplane.io/composite':'n'},'ownerReferences':[{'apiVersion':"
                     "'example.org/v1','kind':'XNet','name':'n','controller':true}]"));
    rf_bridge_step step = bridge_settle(&log, &vpc);
    CHECK(step.recheck && step.verdict.problem == RF_BRIDGE_WAITING && !log.events);
    bridged(&log, XRD);
    CHECK(bridge_settle(&log, &vpc).verdict.current);
    CHECK(bridge_settle(&log, &composite).verdict.current);
    CHECK_HAS(at(&log, KEY)->manifest, "ownerReferences");
    CHECK(rf_bridge_drives(arena, &log.facts, at(&log, KEY)));
    CHECK_STR(edit(&log, &vpc, CIDR, "10.1.0.0/16").reason, "Composed");
    delete_object(&log, &vpc);
    CHECK(!vpc && !at(&log, KEY)->deleting);
    CHECK_STR(cidr(&log), "10.0.0.0/16");
}

#define CONFIG(group, metadata)                                                                    \
    "{'apiVersion':'" group "/v1beta1','kind':'ProviderConfig','metadata':{'name':'c'" metadata    \
    "},'spec':{'credentials':{'source':'Secret','secretRef':{'namespace':'ops','name':'aws',"      \
    "'key':'k'}}}}"
#define CONFIG_KEY "providerconfig.aws.upbound.io/c"
#define SECRET_KEY "secret.v1/ops/aws"
#define SECRET(metadata)                                                                           \
    "{'apiVersion':'v1','kind':'Secret','type':'Opaque','metadata':{'name':'aws',"                 \
    "'namespace':'ops'" metadata "},'data':{'k':'aHVudGVyMg=='}}"

TEST(only_this_clusters_manifests_name_secrets) {
    BRIDGED_LOG(log);
    by_hand(&log, RF_OP_APPLY, json(arena, CONFIG("aws.upbound.io", "")));
    CHECK_JSON(rf_bridge_named_secrets(arena, &log.facts, at(&log, CONFIG_KEY)), "[]");
    bridged(&log, CONFIG("aws.upbound.io", ""));
    CHECK_JSON(rf_bridge_named_secrets(arena, &log.facts, at(&log, CONFIG_KEY)),
               "['" SECRET_KEY "']");
    bridged(&log, CONFIG("aws.m.upbound.io", ",'namespace':'shop'"));
    CHECK_JSON(rf_bridge_named_secrets(arena, &log.facts,
                                       at(&log, "providerconfig.aws.m.upbound.io/shop/c")),
               "['secret.v1/shop/aws']");
    log.facts.cluster = "eas";
    CHECK_JSON(rf_bridge_named_secrets(arena, &log.facts, at(&log, CONFIG_KEY)), "[]");
}

TEST(a_secret_is_forwarded_sealed_when_its_data_changes) {
    BRIDGED_LOG(log);
    bridged(&log, SECRET(",'annotations':{'" RF_WRITTEN_BY "':'log1'}"));
    CHECK_INT(log.events, 0);
    const rf_value *secret = kube_create(&log, SECRET(""));
    rf_request request = rf_bridge_next_for_secret(arena, &log.facts, secret).request;
    CHECK(rf_has_sealed(request.manifest) && !strstr(request.manifest, "aHVudGVyMg"));
    CHECK_STR(request.bridge->from.spec, "");
    edit(&log, &secret, NOTE("touched"), "1");
    edit(&log, &secret, NOTE("touched"), "2");
    CHECK_INT(log.events, 1);
    edit(&log, &secret, "data.k", "bmV3");
    CHECK_INT(at(&log, SECRET_KEY)->generation, 2);
}

TEST(a_version_of_19_digits_is_kept_exactly) {
    BRIDGED_LOG(log);
    log.revision = INT64_C(1754496245937743007);
    const rf_value *secret = bridged(&log, SECRET("")), *backup = secret;
    edit(&log, &secret, "data.k", "bmV3");
    CHECK_INT(at(&log, SECRET_KEY)->generation, 2);
    CHECK_INT(at(&log, SECRET_KEY)->bridged->copies->from.version, log.revision);
    bridge_settle(&log, &backup);
    CHECK_INT(at(&log, SECRET_KEY)->generation, 2);
}

TEST(a_copy_of_a_secret_that_the_bridge_wrote_is_forwarded) {
    BRIDGED_LOG(log);
    bridged(&log, SECRET(",'annotations':{'" RF_WRITTEN_BY "':'l','" RF_WRITTEN_AT "':'ops/aws'}"));
    CHECK_INT(log.events, 0);
    bridged(&log, SECRET(",'annotations':{'" RF_WRITTEN_BY "':'l','" RF_WRITTEN_AT "':'db/aws'}"));
    CHECK(rf_exists(at(&log, SECRET_KEY)));
}

TEST(a_connection_secret_is_forwarded_only_for_what_the_log_lacks) {
    BRIDGED_LOG(log);
    const rf_value *vpc = kube_set(&log, kube_create(&log, VPC), "spec.writeConnectionSecretToRef",
                                   json(arena, "{'namespace':'ops','name':'aws'}"));
    bridge_settle(&log, &vpc);
    const rf_value *secret = bridged(&log, SECRET(""));
    CHECK(!at(&log, SECRET_KEY));
    log.j.resource = rf_resource_find(log.j.state, KEY);
    journal_create(&log.j, "vpc-1");
    bridge_settle(&log, &secret);
    CHECK(rf_exists(at(&log, SECRET_KEY)));
}

TEST(a_restored_secret_needs_approval) {
    BRIDGED_LOG(log);
    const rf_value *config = bridged(&log, CONFIG("aws.upbound.io", ""));
    const rf_value *secret = bridged(&log, SECRET("")), *backup = secret;
    edit(&log, &secret, "data.k", "bmV3");
    bridge_settle(&log, &backup);
    CHECK_INT(at(&log, SECRET_KEY)->generation, 2);
    CHECK_HAS(bridge_settle(&log, &config).verdict.message, "refold.io/approve: \"1\"");
    edit(&log, &backup, APPROVE, "1");
    CHECK_INT(at(&log, SECRET_KEY)->generation, 3);
    CHECK(!bridge_settle(&log, &config).verdict.problem);
}

TEST(a_snapshot_keeps_what_the_clusters_said) {
    BRIDGED_LOG(log);
    const rf_value *east = bridged(&log, VPC);
    edit(&log, &east, CIDR, "10.1.0.0/16");
    log.facts.cluster = "west";
    const rf_value *west = bridged(&log, VPC);
    const char *before = rf_strdup(arena, bridge_settle(&log, &west).verdict.message);
    rf_bookmark bookmark;
    rf_error err;
    rf_state *copy = snapshot_state(snapshot_of(arena, log.j.state), 1, &bookmark, &err);
    log.facts.state = copy;
    CHECK_STR(rf_bridge_next(arena, &log.facts, west).verdict.message, before);
    CHECK_STR(rf_state_digest(arena, copy), rf_state_digest(arena, log.j.state));
    rf_state_free(copy);
}
