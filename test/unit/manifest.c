// Validating manifests against their kinds.
#include "refold/manifest.h"
#include "refold/suggest.h"
#include "refold/yaml.h"
#include "test/unit/manifest_kinds.h"

#include <string.h>

#define USER_KIND "apiVersion: iam.aws.upbound.io/v1beta1\nkind: User\n"
#define USER USER_KIND "metadata: {name: a}\n"
#define SUBNET "apiVersion: ec2.aws.upbound.io/v1beta1\nkind: Subnet\nmetadata: {name: a}\n"
#define FIELDS(text) USER "spec:\n  forProvider: {" text "}\n" // on line 5
#define FROM "from: {apiVersion: ec2.aws.upbound.io/v1beta1, kind: Subnet, name: b}"
#define FLOW(text) USER "spec:\n  fieldsFrom: [{" text "}]\n"
#define FLOW_TO(path) FLOW("toField: '" path "', fieldPath: x, " FROM)
#define JSON_USER(name)                                                                            \
    "{\"apiVersion\": \"iam.aws.upbound.io/v1beta1\", \"kind\": \"User\",\n"                       \
    "\t\"metadata\": {\"name\": \"" name "\"}, \"spec\": {}}"

static rf_manifests read_bytes(rf_arena *arena, rf_bytes text) {
    rf_manifests set = {.arena = arena, .catalog = test_kinds()};
    bool ok = rf_manifests_read(&set, "f", text);
    CHECK(ok == !set.problems);
    return set;
}

static const char *problems_of(rf_arena *arena, const rf_manifests *set) {
    rf_buf text = {.arena = arena};
    RF_EACH(problem, set->problems) {
        rf_buf_format(&text, "%s%s", text.size ? "\n" : "", rf_str(problem->value));
    }
    return rf_buf_text(&text);
}

static const char *problems(rf_arena *arena, const char *text) {
    rf_manifests set = read_bytes(arena, rf_bytes_of(text));
    return problems_of(arena, &set);
}

// Also checks that the canonical form reads back as itself.
static rf_manifest only(rf_arena *arena, const char *text) {
    rf_manifests set = read_bytes(arena, rf_bytes_of(text));
    CHECK_STR(problems_of(arena, &set), "");
    CHECK_INT(set.count, 1);
    CHECK(rf_manifests_read(&set, "json", rf_bytes_of(set.manifests[0].json)));
    CHECK(rf_manifests_read(&set, "yaml", rf_bytes_of(rf_yaml(arena, set.manifests[0].value))));
    CHECK(rf_manifests_finish(&set));
    CHECK_INT(set.count, 1);
    return set.manifests[0];
}

static const rf_value *fields(rf_arena *arena, const char *text) {
    return rf_at(only(arena, text).value, "spec.forProvider");
}

TEST(the_schema_types_each_scalar) {
    CHECK_JSON(fields(arena, FIELDS("tags: {a: 012345670123, b: no, c: 0750, d: 1.10, e: 'null'}")),
               "{'tags':{'a':'012345670123','b':'no','c':'0750','d':'1.10','e':'null'}}");
    CHECK_JSON(fields(arena, FIELDS("protocol: -1, port: '443', weight: 1.5, enabled: 'true'")),
               "{'protocol':'-1','port':443,'weight':1.5,'enabled':true}");
    CHECK_JSON(fields(arena, FIELDS("enabled: no, port: ~, mode: '', policy: '', ranges: [null]")),
               "{'enabled':false,'mode':'','policy':'','ranges':[]}");
}

TEST(an_object_and_a_list_of_one_stand_for_each_other) {
    CHECK_JSON(fields(arena, FIELDS("scan: [{depth: 1}], attribute: {name: a}, secrets: []")),
               "{'scan':{'depth':1},'attribute':[{'name':'a'}]}");
}

TEST(drops_what_kubernetes_adds) {
    rf_manifest manifest = only(
        arena, USER_KIND "metadata:\n"
                         "  name: a\n  namespace: ignored\n  uid: u\n  generation: 3\n"
                         "  resourceVersion: '1'\n  finalizers: [f]\n  generateName: a-\n"
                         "  creationTimestamp: 2024-01-01T00:00:00Z\n  managedFields: [{a: b}]\n"
                         "  labels: {}\n"
                         "  ownerReferences: [{apiVersion: v, kind: K, name: n, controller: yes}]\n"
                         "  annotations:\n"
                         "    crossplane.io/external-name: 7\n"
                         "    crossplane.io/external-create-pending: then\n"
                         "    kubectl.kubernetes.io/last-applied-configuration: '{}'\n"
                         "spec: {initProvider: {}, providerRef: {name: p}}\n"
                         "status: {anything: 1}\n");
    CHECK_STR(manifest.key, "user.iam.aws.upbound.io/a");
    CHECK_JSON(manifest.value,
               "{'apiVersion':'iam.aws.upbound.io/v1beta1','kind':'User','metadata':{'name':'a',"
               "'annotations':{'crossplane.io/external-name':'7'},'ownerReferences':[{"
               "'apiVersion':'v','kind':'K','name':'n','controller':true}]},"
               "'spec':{'forProvider':{},'providerConfigRef':{'name':'p'}}}");
}

static const char *key_of(rf_arena *arena, const char *group, const char *metadata) {
    const char *text =
        rf_format(arena, "{apiVersion: %s, kind: User, metadata: %s, spec: {}}", group, metadata);
    return only(arena, text).key;
}

TEST(only_namespaced_groups_have_namespaces) {
    CHECK_STR(key_of(arena, "iam.aws.tf.crossplane.io/v1alpha1", "{name: a.b, namespace: N}"),
              "user.iam.aws.upbound.io/a.b");
    CHECK_STR(key_of(arena, "iam.aws.m.upbound.io/v1beta1", "{name: a}"),
              "user.iam.aws.m.upbound.io/default/a");
    CHECK_STR(key_of(arena, "iam.aws.m.upbound.io/v1beta1", "{name: a, namespace: n}"),
              "user.iam.aws.m.upbound.io/n/a");
}

TEST(required_fields_have_several_sources) {
    static const char *const specs[] = {
        "forProvider: {region: us-east-1, vpcId: v, poolId: '', peerIds: [], peerIdRefs: []}",
        "forProvider: {region: us-gov-west-1, vpcIdRef: {name: v, policy: {resolve: Always}}}",
        "forProvider: {region: us-east-1, vpcIdSelector: {}}",
        "forProvider: {region: us-east-1}, initProvider: {vpcIdRef: {name: v, namespace: n}}",
        "forProvider: {region: us-east-1}, managementPolicies: [Observe]",
        "fieldsFrom: [{toField: vpcId, fieldPath: a, format: '%s%%', " FROM "},"
        "             {toField: region, fieldPath: a, join: '', " FROM "}]",
    };
    for (size_t i = 0; i < RF_COUNT(specs); i++)
        only(arena, rf_format(arena, SUBNET "spec: {%s}", specs[i]));
    only(arena, USER "spec: {forProvider: {scan: {}}, initProvider: {scan: {depth: 1}}}");
    only(arena, USER "spec: {forProvider: {protocol: tcp}, initProvider: {port: 1, scan: {}}}");
    only(arena, FLOW_TO("attribute[0].name") "  forProvider: {attribute: [{type: N}]}");
    only(arena, FLOW_TO("port") "  forProvider: {protocol: tcp}");
}

TEST(fifteen_sets_of_management_policies_are_valid) {
    static const char *const actions[] = {"Observe", "Create",         "Update",
                                          "Delete",  "LateInitialize", "'*'"};
    int valid = 0;
    for (unsigned set = 0; set < 1U << RF_COUNT(actions); set++) {
        rf_buf text = {.arena = arena};
        rf_buf_str(&text, USER "spec: {managementPolicies: [");
        for (size_t i = 0; i < RF_COUNT(actions); i++)
            if (set >> i & 1)
                rf_buf_format(&text, "%s,", actions[i]);
        rf_buf_str(&text, "]}");
        valid += rf_blank(problems(arena, text.data));
    }
    CHECK_INT(valid, 15);
    CHECK_JSON(
        rf_at(only(arena, USER "spec: {managementPolicies: []}").value, "spec.managementPolicies"),
        "[]");
}

TEST(each_fault_is_one_problem_with_its_place) {
    static const char *const cases[][2] = {
        {FIELDS("prot: 1"), "f:5: spec.forProvider.prot: unknown field; did you mean port?"},
        {FIELDS("groupIdRef: {name: a}"), "did you mean groupIdRefs?"},
        {FIELDS("Region: x"), "did you mean region?"},
        {FIELDS("egress: true"), "egress: unknown field"},
        {FIELDS("port: http"), "spec.forProvider.port: expected a whole number, not \"http\""},
        {FIELDS("port: 1.5"), "expected a whole number"},
        {FIELDS("port: 0750"), "no leading zero"},
        {FIELDS("port: 9007199254740993"), "at most 15 digits"},
        {FIELDS("weight: 1e999"), "expected a number"},
        {FIELDS("enabled: [a]"), "expected true or false, not a list"},
        {FIELDS("mode: quick"), "expected one of fast, slow, not \"quick\""},
        {FIELDS("policy: '{'"), "policy: not valid JSON"},
        {FIELDS("policy: '[]'"), "a policy must be a JSON object"},
        {FIELDS("policy: {a: b}"), "expected JSON in a string"},
        {FIELDS("ranges: [10.0.0.0/8, 10.0.0.1]"), "ranges[1]: expected an address range"},
        {FIELDS("ranges: 10.0.0.0/8"), "ranges: expected a list"},
        {FIELDS("tags: {refold-uid: x}"), "tags.refold-uid: refold keeps this tag"},
        {FIELDS("tags: {'AWS:a.b': x}"), "tags[AWS:a.b]: AWS reserves"},
        {FIELDS("scan: [{depth: 1}, {depth: 2}]"), "scan: expected one mapping"},
        {FIELDS("scan: {}"), "scan.depth: is required"},
        {FIELDS("attribute: [{name: a}, {}]"), "attribute[1].name: is required"},
        {FIELDS("groupIdRefs: [{}]"), "groupIdRefs[0].name: is required"},
        {FIELDS("groupIdsSelector: {matchLabel: {}}"), "did you mean matchLabels?"},
        {USER "spec:\n forProvider:\n  protocol: tcp\n  port: 0",
         "f:7: spec.forProvider.port: tcp"},
        {SUBNET "spec:\n forProvider: {vpcId: v}", "f:5: spec.forProvider.region: is required"},
        {SUBNET "spec: {forProvider: {vpcId: v, region: us-east-1a}}", "expected a region"},
        {SUBNET "spec: {forProvider: {vpcId: v, region: a.com/-b-1}}", "expected a region"},
        {SUBNET "spec: {forProvider: {region: us-east-1}}", "set it, vpcIdRef or vpcIdSelector"},
        {USER, "f:1: spec: is missing"},
        {USER "spec: {}\nstatsu: {}", "f:5: statsu: unknown field; did you mean status?"},
        {USER "spec: {deletionPolicy: orphan}", "expected one of Delete, Orphan"},
        {USER "spec: {deletionPolicy: ''}", "expected one of Delete, Orphan"},
        {USER "spec: {managementPolicies: ['']}", "managementPolicies[0]: expected one of"},
        {USER "spec: {managementPolicies: [Observe, Update, Delete]}", "unsupported combination"},
        {USER "spec: {initProvider: {port: x}}", "spec.initProvider.port: expected"},
        {USER "spec: {writeConnectionSecretToRef: {}}", "name: is required"},
        {USER "spec: {providerRef: {name: a}, providerConfigRef: {name: b}}", "disagrees"},
        {FLOW_TO("prot"), "toField: names no field of forProvider; did you mean port?"},
        {FLOW_TO("attribute.name"), "attribute is a list; give an index"},
        {FLOW_TO("scan[0].depth"), "scan takes no index"},
        {FLOW_TO("tags.refold-log"), "refold keeps this tag"},
        {FLOW_TO("spec.forProvider.port"), "expected a path from inside forProvider"},
        {FLOW("toField: port, fieldPath: 'a[', " FROM), "fieldPath: expected a field path"},
        {FLOW("toField: port, fieldPath: a, format: '%d', " FROM), "format: only %s and %%"},
        {FLOW("toField: port, fieldPath: a, format: 'a%', " FROM), "format: only %s and %%"},
        {FLOW("toField: port, fieldPath: a"), "fieldsFrom[0].from: is required"},
        {FLOW("toField: port, fieldPath: a, from: {apiVersion: x, kind: Y, name: z}"),
         "from.kind: unknown kind Y"},
        {FLOW("toField: port, fieldPath: a,"
              "from: {apiVersion: iam.aws.upbound.io/v1beta1, kind: User}"),
         "exactly one of name and matchLabels"},
        {FLOW("toField: port, fieldPath: a, " FROM "}, {toField: port, fieldPath: b, " FROM),
         "fills the same toField"},
        {USER_KIND "metadata: {name: A/b}\nspec: {}", "f:3: metadata.name: expected up to 253"},
        {USER_KIND "spec: {}", "f:1: metadata.name: is missing"},
        {USER_KIND "metadata: {name: a, labels: {a: [b]}}\nspec: {}", "labels.a: expected text"},
        {USER_KIND "metadata: {name: a, annotations: {refold.io/protect: yes}}\nspec: {}",
         "expected \"true\" or \"false\""},
        {USER_KIND "metadata: {name: a, annotations: {refold.io/protected: true}}\nspec: {}",
         "did you mean refold.io/protect?"},
        {"apiVersion: ec2.aws.upbound.io/v1beta1\nkind: Subent",
         "f:2: kind: unknown kind Subent; there is no such kind, here or upstream; did you mean "
         "Subnet?"},
        {"apiVersion: ec2.aws.upbound.io/v9\nkind: Subnet", "mean ec2.aws.upbound.io/v1beta2?"},
        {"kind: Subnet", "f:1: apiVersion: is missing"},
        {"hello", "f:1: document: expected a manifest"},
        {JSON_USER("a") "\n" JSON_USER("B"), "f:4: metadata.name"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *found = problems(arena, cases[i][0]);
        CHECK_HAS(found, cases[i][1]);
        CHECK(!strchr(found, '\n'));
    }
}

TEST(refuses_unsupported_fields_and_their_siblings) {
    static const char *const members[] = {"poolId: p", "poolIdRef: {name: p}", "poolIdSelector: {}",
                                          "peerIdRefs: [{name: p}]", "peerIdsSelector: {}"};
    for (size_t i = 0; i < RF_COUNT(members); i++) {
        const char *text = rf_format(
            arena, SUBNET "spec: {forProvider: {region: us-east-1, vpcId: v, %s}}", members[i]);
        CHECK_HAS(problems(arena, text), "refold does not support this field yet");
    }
}

TEST(never_echoes_a_secret_or_a_control_character) {
    const char *found = problems(
        arena,
        FIELDS("secrets: {pin: hunter2, blob: '{\"hunter2\":1,\"hunter2\":2}'}, \"\\e[\": 1"));
    CHECK_HAS(found, "secrets.pin: expected a whole number\n");
    CHECK_HAS(found, "secrets.blob: not valid JSON\n");
    CHECK(!strstr(found, "hunter2") && !strchr(found, '\033'));
}

TEST(caps_problems_and_size) {
    rf_buf many = {.arena = arena};
    for (int i = 0; i < 500; i++)
        rf_buf_str(&many, "---\nhello\n");
    rf_manifests set = read_bytes(arena, rf_bytes_of(many.data));
    CHECK_INT(rf_count(set.problems), 101);
    CHECK_HAS(rf_str(rf_item(set.problems, 100)), "too many problems");
    CHECK(!rf_manifests_read(&set, "g", rf_bytes_of(FIELDS(""))));
    CHECK_HAS(problems(arena, rf_format(arena, FIELDS("tags: {a: %0*d}"), RF_LARGEST_MANIFEST, 1)),
              "larger than 256 KiB");
}

TEST(opens_documents_and_lists) {
    static const char *const pairs[] = {
        "---\n# nothing\n---\n" FIELDS("") "---\n---\n" JSON_USER("b") "\n...\n",
        JSON_USER("a") JSON_USER("b"),
        JSON_USER("a") "\n---\n" JSON_USER("b"),
        "[" JSON_USER("a") "," JSON_USER("b") "]",
        "\xEF\xBB\xBF{\"kind\": \"List\", \"items\": [" JSON_USER("a") "," JSON_USER("b") "]}",
        "kind: List\n---\nkind: UserList\nitems: [" JSON_USER("a") "," JSON_USER("b") "]",
    };
    for (size_t i = 0; i < RF_COUNT(pairs); i++) {
        rf_manifests set = read_bytes(arena, rf_bytes_of(pairs[i]));
        CHECK_STR(problems_of(arena, &set), "");
        CHECK_INT(set.count, 2);
        CHECK_STR(set.manifests[1].key, "user.iam.aws.upbound.io/b");
    }
}

TEST(line_ends_and_encodings_change_nothing) {
    static const char text[] = USER "spec:\n  forProvider:\n    policy: |\n      {\n      }\n";
    rf_buf windows = {.arena = arena}, wide = {.arena = arena};
    rf_buf_str(&windows, "\xEF\xBB\xBF");
    rf_buf_str(&wide, "\xFF\xFE");
    for (const char *c = text; *c; c++) {
        rf_buf_add(&windows, "\r", *c == '\n');
        rf_buf_add(&wide, "\r", *c == '\n' ? 2 : 0);
        rf_buf_char(&windows, *c);
        rf_buf_add(&wide, (char[]){*c, 0}, 2);
    }
    CHECK_STR(only(arena, windows.data).json, only(arena, text).json);
    rf_manifests set = read_bytes(arena, (rf_bytes){wide.data, wide.size});
    CHECK_INT(set.count, 1);
    CHECK_STR(set.manifests[0].json, only(arena, text).json);
}

TEST(one_key_may_not_have_two_manifests) {
    rf_manifests set = read_bytes(arena, rf_bytes_of(FIELDS("port: 1")));
    CHECK(rf_manifests_read(&set, "g", rf_bytes_of("\n" FIELDS("port: 2"))));
    CHECK(!rf_manifests_finish(&set));
    CHECK_STR(problems_of(arena, &set),
              "g:2: metadata.name: User/a is defined differently at f:1; keep one");
}

TEST(a_deletion_reads_only_names) {
    rf_manifests set = {.arena = arena, .catalog = test_kinds(), .reading = RF_READ_NAMES};
    CHECK(rf_manifests_read(&set, "f", rf_bytes_of(FIELDS("bad: 1") "---\n" FIELDS("port: 2"))));
    CHECK(rf_manifests_finish(&set));
    CHECK_INT(set.count, 1);
    CHECK_JSON(set.manifests[0].value,
               "{'apiVersion':'iam.aws.upbound.io/v1beta1','kind':'User','metadata':{'name':'a'}}");
}

TEST(suggests_only_what_is_near) {
    const rf_value *words = json(arena, "['cidrBlock','cidrBlocks','tags','id']");
    CHECK_STR(rf_suggest("cidr_block", words), "cidrBlock");
    CHECK_STR(rf_suggest("CIDRBLOCKS", words), "cidrBlocks");
    CHECK_STR(rf_suggest("tasg", words), "tags");
    CHECK(!rf_suggest("ip", words) && !rf_suggest("colour", words) && !rf_suggest(NULL, words));
}
