// Reading kind files, and the catalogue that parses them on first use.
#include "refold/kind.h"
#include "refold/yaml.h"
#include "test/support/check.h"

#include "refold/cloud.h"
#include <pthread.h>

#define HEAD                                                                                       \
    "kind: Subnet\ngroup: ec2.aws.upbound.io\nplural: subnets\nversions: [v1beta2, v1beta3]\n"     \
    "naming: cloud\nrepeat: key\n"

static const char subnet[] = HEAD
    "key: [vpcId, cidrBlock, _name]\n"
    "overlap: [cidrBlock]\n"
    "uniqueIn: world\n"
    "tagging: always\n"
    "visibility: 5m\n"
    "disposable: true\n"
    "fields:\n"
    "  vpcId: {immutable: true, required: true, ref: {to: ec2.Subnet, pins: true}}\n"
    "  cidrBlock: {means: cidr, aws: {read: CidrBlock}}\n"
    "  peers: {type: list, unordered: true, ref: {to: ec2.VPC, selector: peerSelector, path: id}}\n"
    "  block: {type: object, fields: {z: {type: integer, default: 3}, a: {choices: [1, x]}}}\n"
    "  rules: {type: list, of: {type: object, fields: {port: {type: integer}}}, reset: []}\n"
    "  tags: {type: map, of: string, means: tags, update: tags}\n"
    "unsupported: [ipv4IpamPoolId]\n"
    "calls: {create: CreateSubnet}\n";

static rf_catalog *load(const char *text, rf_error *err) {
    return rf_catalog_new(&(rf_kind_source){"k.yaml", rf_bytes_of(text)}, 1, NULL, err);
}

static rf_catalog *subnets(void) {
    rf_error err = {0};
    rf_catalog *catalog = load(subnet, &err);
    CHECK_STR(err.text, "");
    return catalog;
}

static int rules_looked_up;

static const rf_rules *counting_lookup(const char *name) {
    rules_looked_up++;
    return rf_rules_named(name);
}

// iam.Role names C rules, so each parse of its file is one lookup.
TEST(parses_a_builtin_kind_once_and_only_when_it_is_used) {
    rules_looked_up = 0;
    rf_catalog *catalog = rf_catalog_builtin(counting_lookup);
    for (size_t i = 0; i < rf_catalog_size(catalog); i++)
        CHECK(!rf_blank(rf_catalog_name_at(catalog, i).name));
    CHECK(!rf_kind_of_key(catalog, "role/a") && !*rf_kinds_named(arena, catalog, "rol"));
    CHECK_INT(rules_looked_up, 0);
    const rf_kind *role = rf_kind_of_key(catalog, "role.iam.aws.upbound.io/a");
    CHECK(role == rf_kind_of_key(catalog, "role.iam.aws.m.upbound.io/team/a"));
    CHECK(role == *rf_kinds_named(arena, catalog, "roles"));
    CHECK_INT(rules_looked_up, 1);
    rf_catalog_free(catalog);
}

TEST(the_index_agrees_with_every_builtin_kind) {
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    for (size_t i = 0; i < rf_catalog_size(catalog); i++) {
        const rf_kind *kind = rf_catalog_at(catalog, i);
        CHECK_STR(rf_catalog_name_at(catalog, i).id, kind->id);
        CHECK(rf_kind_of_key(catalog, kind->namespaced_id) == kind);
        size_t times = 0;
        for (const rf_kind *const *each = rf_kinds_named(arena, catalog, kind->plural); *each;
             each++)
            times += *each == kind;
        CHECK_INT(times, 1);
    }
    rf_catalog_free(catalog);
}

static void *use_every_kind(void *catalog) {
    for (size_t i = 0; i < rf_catalog_size(catalog); i++)
        rf_catalog_at(catalog, i);
    return NULL;
}

TEST(threads_parse_each_kind_once) {
    rules_looked_up = 0;
    rf_catalog *alone = rf_catalog_builtin(counting_lookup);
    use_every_kind(alone);
    int once = rules_looked_up;
    rf_catalog *shared = rf_catalog_builtin(counting_lookup);
    pthread_t threads[4];
    for (size_t i = 0; i < RF_COUNT(threads); i++)
        CHECK_INT(pthread_create(&threads[i], NULL, use_every_kind, shared), 0);
    for (size_t i = 0; i < RF_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    CHECK_INT(rules_looked_up, once + once);
    rf_catalog_free(alone);
    rf_catalog_free(shared);
}

TEST(reads_a_kind) {
    rf_catalog *catalog = subnets();
    const rf_kind *kind = rf_catalog_at(catalog, 0);
    CHECK_STR(kind->id, "subnet.ec2.aws.upbound.io");
    CHECK_STR(kind->namespaced_id, "subnet.ec2.aws.m.upbound.io");
    CHECK_STR(kind->cloud, "aws");
    CHECK_STR(kind->object_type, "ec2:subnet");
    CHECK(kind->naming == RF_NAMED_BY_CLOUD && kind->repeat == RF_REPEAT_BY_KEY);
    CHECK(kind->unique_in == RF_UNIQUE_GLOBALLY && kind->tagging == RF_TAGS_ALWAYS);
    CHECK(kind->disposable && !kind->global);
    CHECK_INT(kind->visibility, 5 * RF_MINUTE);
    CHECK_JSON(kind->calls,
               "{'create':'CreateSubnet','fields':{'cidrBlock':{'read':'CidrBlock'}}}");
    rf_catalog_free(catalog);
}

TEST(reads_fields_in_order) {
    rf_catalog *catalog = subnets();
    const rf_field *all = &rf_catalog_at(catalog, 0)->for_provider, *fields = all->fields;
    CHECK_INT(all->field_count, 7);
    CHECK_STR(fields[0].reference->ref, "vpcIdRef");
    CHECK_STR(fields[0].reference->selector, "vpcIdSelector");
    CHECK(fields[0].reference->pins && fields[0].required && fields[0].immutable);
    CHECK(fields[1].meaning == RF_MEANS_CIDR);
    CHECK_STR(fields[2].reference->ref, "peersRefs");
    CHECK_STR(fields[2].reference->selector, "peerSelector");
    CHECK(fields[2].element->type == RF_FIELD_STRING && fields[2].unordered);
    CHECK_JSON(fields[3].fields[0].fallback, "3");
    CHECK_JSON(fields[3].fields[1].choices, "['1','x']");
    CHECK(rf_field_named(fields[4].element, "port")->type == RF_FIELD_INTEGER);
    CHECK_JSON(fields[4].reset, "[]");
    CHECK(fields[5].meaning == RF_MEANS_TAGS);
    CHECK(rf_field_named(all, "ipv4IpamPoolId")->unsupported);
    rf_catalog_free(catalog);
}

TEST(finds_a_kind_by_every_name) {
    rf_catalog *catalog = subnets();
    const rf_kind *kind = rf_catalog_at(catalog, 0);
    const char *served[] = {"ec2.aws.upbound.io/v1beta2", "ec2.aws.upbound.io/v1beta3",
                            "ec2.aws.m.upbound.io/v1beta1", "ec2.aws.tf.crossplane.io/v1alpha1",
                            "ec2.aws.jet.crossplane.io/v1alpha2"};
    for (size_t i = 0; i < RF_COUNT(served); i++)
        CHECK(rf_kind_of_manifest(catalog, served[i], "Subnet") == kind);
    const char *others[] = {
        "ec2.aws.upbound.io/v1beta1",    "ec2.aws.upbound.io",        "v1", "", NULL,
        "ec2.aws.crossplane.io/v1beta2", "EC2.aws.upbound.io/v1beta2"};
    for (size_t i = 0; i < RF_COUNT(others); i++)
        CHECK(!rf_kind_of_manifest(catalog, others[i], "Subnet"));
    CHECK(!rf_kind_of_manifest(catalog, served[0], "subnet"));
    CHECK(rf_kind_of_reference(catalog, kind, "ec2.Subnet") == kind);
    CHECK(!rf_kind_of_reference(catalog, kind, "ec2.VPC"));
    const char *key = rf_resource_key(arena, kind, "team", "a");
    CHECK_STR(key, "subnet.ec2.aws.m.upbound.io/team/a");
    CHECK(rf_kind_of_key(catalog, key) == kind);
    CHECK_STR(rf_resource_label(arena, catalog, key), "Subnet/team/a");
    CHECK_STR(rf_resource_label(arena, catalog, rf_resource_key(arena, kind, "", "a")), "Subnet/a");
    CHECK_STR(rf_resource_label(arena, catalog, "other.io/a"), "other.io/a");
    rf_catalog_free(catalog);
}

TEST(refuses_inconsistent_files) {
    static const char *const cases[][2] = {
        {"", "k.yaml:1: the file is empty"},
        {"kind: A\n", "the key `group` is missing"},
        {"- a\n", "expected a mapping"},
        {HEAD "colour: red\n", "k.yaml:7: colour: unknown key"},
        {HEAD "tagging: often\n", "tagging: expected one of: never create always"},
        {HEAD "showsWithin: soon\n", "expected a duration"},
        {HEAD "fields: {a: {showsWithin: 1m}}\n", "`showsWithin` needs `update`"},
        {HEAD "visibility: soon\n", "expected a duration"},
        {HEAD "rules: nobody\n", "no adapter has these rules"},
        {HEAD "key: [a]\n", "key: names a field that isn't there"},
        {HEAD "overlap: [_name]\n", "must be part of `key`"},
        {HEAD "fields: [a]\n", "fields: expected a mapping"},
        {HEAD "fields: {a: {gcp: 1}}\n", "gcp: unknown key"},
        {HEAD "fields: {a: {type: integer, default: x}}\n", "does not have the field's type"},
        {HEAD "fields: {a: {unordered: true}}\n", "`unordered` needs a list"},
        {HEAD "fields: {a: {type: list, fields: {}}}\n", "`fields` needs `type: object`"},
        {HEAD "fields: {a: {ref: {to: VPC}}}\n", "expected `to: service.Kind`"},
        {HEAD "fields: {a: {ref: {to: a.B}}, aRef: {}}\n", "is taken"},
        {HEAD "fields: {a: {}}\nunsupported: [a]\n", "a is declared twice"},
        {HEAD "checks: [{atMostOne: [a, b]}]\n", "k.yaml:7: atMostOne: there is no field named a"},
        {HEAD "fields: {a: {}}\nchecks: [{exactlyOne: [a]}]\n", "names too few fields"},
        {HEAD "fields: {a: {}}\nchecks: [{when: {a: b}}]\n", "a check needs one of"},
        {HEAD "fields: {a: {}}\nchecks: [{forbid: [a]}]\n", "needs `when` or `message`"},
        {HEAD "fields: {a: {}}\nchecks: [{require: [a], when: a}]\n", "expected {FIELD: VALUE}"},
        {HEAD "fields: {a: {}}\nnormalize: {a.b: {}}\n", "a.b: there is no such field"},
        {HEAD "fields: {a: {}}\nchecks: [{matches: {a: '('}, message: m}]\n",
         "a regular expression"},
        {HEAD "fields: {a: {}}\nchecks: [{matches: {a: b}}]\n", "need `message`"},
        {HEAD "fields: {a: {}}\nchecks: [{in: a, require: [a]}]\n", "`in` needs a list"},
        {HEAD "fields: {a: {}}\nchecks: [{require: [a], when: {a: b, c.d: e}}]\n",
         "no field named c.d"},
        {HEAD "fields: {a: {}}\nnormalize: {a: {when: {a: b}}}\n", "`when` needs `ifOmitted`"},
        {HEAD "fields: {a: {}}\nnormalize: {a: {matching: {x: {b: y}}}}\n", "no field named b"},
        {HEAD "fields: {a: {}}\nnormalize: {a: {matching: {x: {a: '\\1'}}}}\n", "every group"},
        {HEAD "normalize: {_name: {orElse: b}}\n", "`orElse` names a field that isn't there"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_error err = {0};
        CHECK(!load(cases[i][0], &err));
        CHECK_HAS(err.text, cases[i][1]);
    }
}

TEST(refuses_a_kind_defined_twice) {
    rf_kind_source sources[] = {{"a.yaml", rf_bytes_of(HEAD)}, {"b.yaml", rf_bytes_of(HEAD)}};
    rf_error err;
    CHECK(!rf_catalog_new(sources, 2, NULL, &err));
    CHECK_STR(err.text, "b.yaml: subnet.ec2.aws.upbound.io is already defined in a.yaml");
}

static const char with_rules[] =
    HEAD "fields:\n"
         "  a: {}\n  b: {}\n  c: {ref: {to: ec2.VPC}}\n  d: {}\n  mode: {}\n  project: {}\n"
         "  protocol: {means: protocol}\n  on: {type: boolean}\n"
         "  retry: {type: object, fields: {wait: {}}}\n"
         "checks:\n"
         "  - {atMostOne: [a, b]}\n"
         "  - {forbid: [c], when: {mode: [x, y]}}\n"
         "  - {require: [c], when: {mode: z}}\n"
         "  - {exactlyOne: [a, d], when: {mode: one}}\n"
         "  - {forbid: [d], unless: {mode: one}, message: needs mode one}\n"
         "  - {portsOnlyWith: {protocol: [tcp, udp]}}\n"
         "normalize:\n"
         "  _name: {stripPrefix: alias/, format: lowerCase}\n"
         "  a: {orElse: _name}\n"
         "  b: {onlyWith: {protocol: [tcp]}}\n"
         "  d: {always: '-'}\n"
         "  on: {omitIfZero: true}\n"
         "  project: {format: gcpProject}\n"
         "  retry.wait: {format: duration}\n";

static const rf_value *yaml(rf_arena *arena, const char *text) {
    rf_error err;
    return rf_yaml_parse(arena, "test", rf_bytes_of(text), &err);
}

TEST(checks_fields_against_each_other) {
    static const char *const cases[][2] = {
        {"{a: x, b: ''}", ""},
        {"{a: x, b: y}", "b: can't be given with a: remove one of them"},
        {"{mode: y, cRef: {name: n}}", "c: can't be given with mode y"},
        {"{mode: z}", "c: is required; set it, cRef or cSelector"},
        {"{mode: z, cSelector: {}}", ""},
        {"{mode: one}", "a: give exactly one of it and d"},
        {"{mode: one, a: x, d: x}", "a: give exactly one of it and d"},
        {"{mode: one, d: x}", ""},
        {"{d: x}", "d: needs mode one"},
        {"{protocol: '6', fromPort: 80}", ""},
        {"{protocol: all, toPort: 65535}", ""},
        {"{protocol: all, toPort: 80}", "toPort: the all-protocols value ignores ports"},
        {"{project: projects/123}", "project: give the project's id, not its number"},
    };
    rf_error err;
    rf_catalog *catalog = load(with_rules, &err);
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *field = NULL;
        bool ok = rf_kind_check(rf_catalog_at(catalog, 0), yaml(arena, cases[i][0]), &field, &err);
        CHECK(ok == rf_blank(cases[i][1]));
        CHECK_HAS(ok ? "" : rf_format(arena, "%s: %s", field, err.text), cases[i][1]);
    }
    rf_catalog_free(catalog);
}

static const char with_entries[] =
    HEAD "fields:\n"
         "  a: {}\n  b: {}\n"
         "  rule:\n"
         "    type: list\n"
         "    of: {type: object, fields: {who: {}, user: {}, ports: {type: list, of: string},\n"
         "         all: {type: object, byPresence: true, fields: {of: {type: object, fields: {x: "
         "{}}}}}}}\n"
         "checks:\n"
         "  - {atLeastOne: [a, b]}\n"
         "  - {matches: {b: 'x+'}, message: write x}\n"
         "  - {in: rule, atMostOne: [who, all.of], message: has both}\n"
         "  - {in: rule, when: {who: '*', user: u}, require: [all], message: needs all}\n"
         "normalize:\n"
         "  rule: {omitBlanks: true}\n"
         "  rule[*].ports: {ifOmitted: [], when: {a: '*'}}\n"
         "  rule[*].who: {matching: {'user:(.*)': {user: '<\\1>', who: null}, 'u.*': {who: "
         "'\\0\\0'}}}\n";

TEST(checks_patterns_and_each_entry_of_a_list) {
    static const char *const cases[][2] = {
        {"{a: ''}", "a: give at least one of it and b"},
        {"{a: y, b: xx}", ""},
        {"{b: xy}", "b: write x"},
        {"{a: y, rule: [{who: w, all: {of: {x: ''}}}]}", ""},
        {"{a: y, rule: [{}, {who: w, all: {of: {x: x}}}]}", "rule: rule 2 has both"},
        {"{a: y, rule: [{user: u}, {who: w}, {who: w, user: u, all: {}}]}", ""},
        {"{a: y, rule: [{who: w, user: u}]}", "rule: rule 1 needs all"},
    };
    rf_error err;
    rf_catalog *catalog = load(with_entries, &err);
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *field = NULL;
        bool ok = rf_kind_check(rf_catalog_at(catalog, 0), yaml(arena, cases[i][0]), &field, &err);
        CHECK_STR(ok ? "" : rf_format(arena, "%s: %s", field, err.text), cases[i][1]);
    }
    rf_catalog_free(catalog);
}

TEST(normalizes_each_entry_of_a_list) {
    rf_error err;
    rf_catalog *catalog = load(with_entries, &err);
    rf_value *inputs =
        rf_edit(arena, yaml(arena, "{rule: [{who: 'user:a'}, {who: u, user: ''}, {who: au}]}"));
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK_JSON(inputs, "{'rule':[{'user':'<a>'},{'who':'uu'},{'who':'au'}]}");
    inputs = rf_edit(arena, yaml(arena, "{a: y, rule: [{}, {ports: [p]}]}"));
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK_JSON(inputs, "{'a':'y','rule':[{'ports':[]},{'ports':['p']}]}");
    rf_catalog_free(catalog);
}

TEST(normalizes_inputs_without_changing_the_manifest) {
    rf_error err;
    rf_catalog *catalog = load(with_rules, &err);
    const rf_value *given =
        yaml(arena, "{_name: alias/Key, on: false, project: projects/P, retry: {wait: 1.50s}}");
    rf_value *inputs = rf_edit(arena, given);
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK_JSON(inputs, "{'_name':'key','a':'key','d':'-','project':'p','retry':{'wait':'1.500s'}}");
    CHECK_STR(rf_str(rf_at(given, "retry.wait")), "1.50s");
    inputs = rf_edit(arena, yaml(arena, "{a: x, on: true, project: ''}"));
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK_JSON(inputs, "{'a':'x','d':'-','on':true}");
    inputs = rf_edit(arena, yaml(arena, "{b: x, protocol: '6'}"));
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK_STR(rf_get_str(inputs, "b"), "x");
    rf_set_str(arena, inputs, "protocol", "udp");
    rf_kind_normalize(arena, rf_catalog_at(catalog, 0), inputs);
    CHECK(!rf_get(inputs, "b"));
    rf_catalog_free(catalog);
}
