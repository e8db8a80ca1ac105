// The build's check of call tables: each case makes one mistake in a good kind's file.
#include "adapters/cloud/table/error_rules.h"
#include "adapters/cloud/table/permission_rules.h"
#include "refold/cloud.h"
#include "test/support/check.h"

#include <string.h>

static const char user[] =
    "kind: User\ngroup: iam.aws.upbound.io\nplural: users\nversions: [v1]\n"
    "naming: user\nrepeat: key\nkey: [_name]\ntagging: always\n"
    "fields:\n"
    "  path: {update: path, aws: {update: NewPath}}\n"
    "  boundary: {type: object, immutable: true, fields: {arn: {}},\n"
    "             aws: {member: PermissionsBoundary, names: {arn: PermissionsBoundaryArn}}}\n"
    "  force: {type: boolean, local: true}\n"
    "  tags: {type: map, of: string, means: tags, update: tags}\n"
    "calls:\n"
    "  target: {UserName: $_name}\n"
    "  tags: {set: TagUser, remove: UntagUser}\n"
    "  create: {call: CreateUser, id: User.UserId}\n"
    "  read: {call: GetUser, items: User}\n"
    "  status: {arn: \"arn:${partition}:${item.Arn}\"}\n"
    "  failed: {State: [Bad]}\n"
    "  reasons: {State: Why}\n"
    "  updates: {path: {call: UpdateUser}}\n"
    "  delete:\n"
    "    call: DeleteUser\n"
    "    first:\n"
    "      - {when: [force], list: ListAccessKeys, items: AccessKeyMetadata,\n"
    "         call: DeleteAccessKey, each: {AccessKeyId: AccessKeyId}}\n"
    "    users: [{list: ListGroupsForUser, items: Groups, id: GroupName, what: the group}]\n";

static const char *verdict_on(rf_arena *arena, const char *file, const char *good,
                              const char *bad) {
    const char *at = strstr(file, good);
    if (!at)
        return "the case doesn't fit the file";
    const char *text = rf_format(arena, "%.*s%s%s", (int)(at - file), file, bad, at + strlen(good));
    rf_error err = {0};
    rf_catalog *catalog =
        rf_catalog_new(&(rf_kind_source){"User.yaml", rf_bytes_of(text)}, 1, rf_rules_named, &err);
    bool passed = catalog && rf_cloud_check_kind(rf_catalog_at(catalog, 0), &err);
    if (catalog)
        rf_catalog_free(catalog);
    return passed ? "passed" : rf_strdup(arena, err.text);
}

static const char *verdict(rf_arena *arena, const char *good, const char *bad) {
    return verdict_on(arena, user, good, bad);
}

TEST(a_good_table_passes) {
    CHECK_STR(verdict(arena, "", ""), "passed");
}

TEST(a_malformed_table_is_refused_by_key) {
    static const char *const cases[][3] = {
        {"  target", "  goal", "calls.goal: unknown key"},
        {"items: User", "item: User", "calls.read.item: unknown key"},
        {"each:", "every:", "calls.delete.first[0].every: unknown key"},
        {"update: NewPath", "updat: NewPath", "fields.path.aws.updat: unknown key"},
        {"{State: Why}", "{Status: Why}", "calls.reasons.Status: unknown key"},
        {"id: User.UserId", "overwrites: 1", "calls.create.overwrites: expected true or false"},
        {"[Bad]", "Bad", "calls.failed.State: expected a list"},
        {"{call: UpdateUser}", "UpdateUser", "calls.updates.path: expected a mapping"},
        {"{call: UpdateUser}", "{}", "calls.updates.path: the key `call` is missing"},
        {"items: User", "items: User..Name", "calls.read.items: User..Name is not a path"},
        {"$_name", "$name", "calls.target: unknown variable $name"},
        {"${partition}", "${project}", "calls.status: unknown variable $project"},
        {"${item.Arn}", "${item.Arn", "calls.status: a ${ is never closed"},
        {"[force]", "[forced]", "calls.delete.first[0].when: the kind has no field forced"},
        {"names: {arn", "names: {urn", "fields.boundary.aws.names: boundary has no member urn"},
        {"{update: NewPath}", "{attribute: Path}",
         "fields.path.aws.attribute: needs calls.attributes"},
        {"  target", "  attributes: {map: A, set: B}\n  target",
         "calls.attributes.set: needs `name` and `value`"},
        {"  target", "  setting: {}\n  target", "calls.setting: the key `stock` is missing"},
        {"{update: NewPath}", "{part: [a]}",
         "fields.path.aws.part: expected regular expressions with a group"},
        {"{update: NewPath}", "{pairKey: Name}", "fields.path.aws.pairKey: needs `pair`"},
        {"member: PermissionsBoundary", "json: true",
         "fields.boundary.aws: give one of `json`, `base64` and `commas`, for a string"},
        {"arn: PermissionsBoundaryArn", "arn: {variant: {when: {path: /}}}",
         "fields.boundary.aws.names.arn.variant: the key `use` is missing"},
        {"what: the group", "what: $entri", "calls.delete.users[0].what: unknown variable $entri"},
        {"  target", "  hooks: iam.No\n  target",
         "calls.hooks: adapters/aws lists no hooks named iam.No"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(an_incomplete_table_is_refused) {
    static const char *const cases[][3] = {
        {"{call: GetUser, items: User}", "{}", "calls: nothing reads the object: give `read`"},
        {"{path: {call", "{route: {call", "calls.updates.route: no field has `update: route`"},
        {"{path: {call: UpdateUser}}", "{}", "fields.path: calls.updates has no path"},
        {"immutable: true, ", "",
         "fields.boundary: no edit of it could take effect: give `update` or `immutable`"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(what_the_api_lacks_is_refused) {
    static const char *const cases[][3] = {
        {"GetUser", "GetUsr",
         "calls.read: the API table of iam has no call GetUsr: check its spelling, then generate "
         "schemas/apis/ again"},
        {"{UserName:", "{Name:", "calls.create: the request of CreateUser has no Name"},
        {"User.UserId", "User.Id", "calls.create: the reply of CreateUser has no User.Id"},
        {"items: User", "items: Users", "calls.read: the reply of GetUser has no Users"},
        {"NewPath", "Path", "fields.path: the request of UpdateUser has no Path"},
        {"member: PermissionsBoundary", "member: Limit",
         "fields.boundary: the request of CreateUser has no Limit"},
        {"{AccessKeyId:", "{Id:",
         "calls.delete.first[0]: the request of DeleteAccessKey has no Id"},
        {"id: GroupName", "id: Name",
         "calls.delete.users[0]: the reply of ListGroupsForUser has no Groups.Name"},
        {"  target", "  setting: {stock: {Route: /}}\n  target",
         "calls.setting: the reply of GetUser has no Route"},
        {"set: TagUser", "set: GetUser", "calls.tags: the request of GetUser has no Tags"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

// Each case adds keys to the update, or to the table itself.
static const char *verdict_with(rf_arena *arena, const char *update_keys, const char *table_keys) {
    return verdict(arena, "{call: UpdateUser}}\n",
                   rf_format(arena, "{%s}}\n  %s\n", update_keys, table_keys));
}

TEST(a_mistake_in_a_form_of_a_write_is_refused) {
    static const char *const cases[][2] = {
        {"omitZero: [Path]", ": the request of UpdateUser has no Path"},
        {"omitWith: {NewPath: Name}", ": the request of UpdateUser has no Name"},
        {"optional: {NewPath: $nope}", ".optional: unknown variable $nope"},
        {"alongWith: {NewPath: x}", ".alongWith: expected a mapping under NewPath"},
        {"instead: {NewPath: {send: {}}}", ".instead.NewPath: the key `is` is missing"},
        {"canonical: {NewPath: nope}", ".canonical: the kind has no field nope"},
        {"onlyIf: {NewPath: {parameter: Mode, is: [a]}}",
         ": the request of UpdateUser has no Mode"},
        {"first: [{call: TagUser}]",
         ".first[0]: the step would never end: give `items`, `only` or `except`"},
        {"first: [{only: {Path: /}}]", ".first[0]: give `call` or `refuse`"},
        {"first: [{only: [{Path: {like: a}}], call: TagUser}]",
         ".first[0].only: expected values or {matches: PATTERN} under Path"},
        {"first: [{only: {Path: /}, onePage: true, call: TagUser}]",
         ".first[0]: `listWith` and `onePage` need `list`"},
        {"inEach: Paths, omitZero: [Name]", ": the request of UpdateUser has no Paths[0].Name"},
        {"attach: {call: TagUser}", ": the key `detach` is missing"},
        {"attach: {call: TagUser}, detach: {call: UntagUser}",
         ".call: can't be given with `attach`"},
        {"delta: {field: path, add: A, remove: B}", ".delta.add: the field must be a list"},
        {"delta: {field: tags, set: NewPath, remove: B}", ": the request of UpdateUser has no B"},
        {"changedOnly: true, together: [[path, nope]]",
         ".together: expected lists of the kind's fields"},
        {"needs: {oneOf: [NewPath]}", ".needs: the key `refuse` is missing"},
        {"by: name, attach: {call: TagUser}, detach: {call: UntagUser}",
         ".by: must be given for a list of objects, and name one of their members"},
        {"together: [[path]]", ".together: unknown key"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict_with(arena, rf_format(arena, "call: UpdateUser, %s", cases[i][0]), ""),
                  rf_format(arena, "calls.updates.path%s", cases[i][1]));
    CHECK_STR(verdict_with(
                  arena, "attach: {call: TagUser, each: {Tag: .}}, detach: {call: UntagUser}", ""),
              "calls.updates.path.attach: the request of TagUser has no Tag");
}

TEST(a_mistake_in_a_form_of_a_read_is_refused) {
    static const char *const cases[][2] = {
        {"picks: {Open: {only: {A: b}}}", "calls.picks.Open: the key `items` is missing"},
        {"switches: {force: {trueFor: [a]}}", "calls.switches.force: the key `at` is missing"},
        {"respelled: {nope: {sameAs: arn}}", "calls.respelled.nope: the kind has no field nope"},
        {"respelled: {path: {shownAs: arn}}",
         "calls.respelled.path: `shownAs` and `prefix` go together"},
        {"sweep: {from: [people], by: _name}", "calls.sweep.from: expected names from `listings`"},
        {"sweep: {from: [users], by: path}", "calls.sweep.by: expected a field of the kind's key"},
        {"sweep: {from: [users], by: _name, items: Pets}",
         "calls.listings.users: the reply of GetAccountAuthorizationDetails has no "
         "UserDetailList.Pets"},
        {"respelled: {arn: {replace: {a: '\\1'}}}",
         "calls.respelled.arn.replace: expected {PATTERN: TEXT}, with every group that the text "
         "uses"},
        {"respelled: {path: {samePart: ['${account}(']}}",
         "calls.respelled.path.samePart: expected regular expressions with a group"},
        {"settling: {states: {State: [Bad]}, since: Made, for: soon}",
         "calls.settling.for: expected a duration"},
        {"substrings: {last: {of: $nope, part: ['(.*)']}}",
         "calls.substrings.last.of: unknown variable $nope"},
        {"lookups: {me: {call: GetUser, with: {}, at: Id}}",
         "calls.lookups.me: the reply of GetUser has no Id"},
        {"also: [{call: GetUser, forEach: {of: A, at: Id, as: B}}]",
         "calls.also[0]: the reply of GetUser has no Id"},
        {"deniedIfMissing: {list: ListRoles, with: {}, items: Roles, only: {Name: $_name}}",
         "calls.deniedIfMissing: the reply of ListRoles has no Roles.Name"},
        {"needs: {nope: give it}", "calls.needs: expected {VARIABLE: message} at nope"},
        {"gone: {\"Keys[*].State\": [a]}",
         "calls.gone.Keys[*].State: [*] works only in `pending`, with a list of states"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict_with(arena, "call: UpdateUser", cases[i][0]), cases[i][1]);
}

TEST(a_malformed_error_rule_is_refused_by_key) {
    static const char *const cases[][2] = {
        {"{\"errors\": [{\"is\": \"absent\"}]}", "errors[0]: the key `codes` is missing"},
        {"{\"errors\": [{\"codes\": [\"A\"], \"is\": \"absent\", \"say\": \"x\"}]}",
         "errors[0].say: unknown key"},
        {"{\"errors\": [{\"codes\": [\"A\"], \"is\": \"gone\"}]}",
         "errors[0].is: expected absent, conflict, throttled, not yet, denied, invalid or unknown"},
        {"{\"calls\": {\"api\": \"logs\"}, \"errors\": [{\"codes\": [\"A\"], \"is\": \"absent\"}]}",
         "errors: rules are found by the API's name, so put them in the file of logs"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_error err = {0};
        rf_error_rules rules;
        CHECK(!rf_error_rules_parse(arena, rf_json_read(arena, cases[i][0]), &rules, &err));
        CHECK_STR(err.text, cases[i][1]);
    }
}

TEST(a_malformed_permission_rule_is_refused_by_key) {
    static const char *const cases[][2] = {
        {"{\"is\": []}", "permissions[0]: the key `calls` is missing"},
        {"{\"calls\": [\"A\"]}", "permissions[0]: give `is` or `also`"},
        {"{\"calls\": [\"A\"], \"is\": [], \"to\": [\"b\"]}", "permissions[0].to: needs `also`"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *file = rf_format(arena, "{\"permissions\": [%s]}", cases[i][0]);
        rf_error err = {0};
        rf_permission_rules rules;
        CHECK(!rf_permission_rules_parse(arena, rf_json_read(arena, file), &rules, &err));
        CHECK_STR(err.text, cases[i][1]);
    }
}

TEST(a_mistake_in_a_lookup_is_refused) {
    static const char queue[] =
        "kind: Queue\ngroup: sqs.aws.upbound.io\nplural: queues\nversions: [v1]\n"
        "naming: cloud\nrepeat: key\nkey: [name]\n"
        "fields: {name: {immutable: true, aws: QueueName}}\n"
        "calls:\n"
        "  target: {QueueUrl: $id}\n"
        "  create: {call: CreateQueue}\n"
        "  delete: {call: DeleteQueue}\n"
        "  read:\n"
        "    call: GetQueueAttributes\n"
        "    lookup: {call: GetQueueUrl, with: {QueueName: $name}, at: QueueUrl}\n";
    static const char *const cases[][3] = {
        {"", "", "passed"},
        {", at: QueueUrl", "", "calls.read.lookup: the key `at` is missing"},
        {"at: QueueUrl", "at: Url", "calls.read.lookup: the reply of GetQueueUrl has no Url"},
        {"{QueueName:", "{Name:", "calls.read.lookup: the request of GetQueueUrl has no Name"},
        {"at: QueueUrl", "at: QueueUrl, for: size",
         "calls.read.lookup.for: expected a field of the kind's key"},
        {"at: QueueUrl", "at: QueueUrl, same: {Size: size}",
         "calls.read.lookup.same: the kind has no field size"},
        {"naming: cloud", "naming: key", "calls.read.lookup: needs `naming: cloud`"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(verdict_on(arena, queue, cases[i][0], cases[i][1]), cases[i][2]);
}
