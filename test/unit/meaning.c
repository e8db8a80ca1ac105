// Comparing values by meaning, such as two spellings of one IAM policy.
#include "refold/meaning.h"
#include "test/support/check.h"

static const rf_field text = {0}, integer = {.type = RF_FIELD_INTEGER};
static const rf_field cidr = {.meaning = RF_MEANS_CIDR}, policy = {.meaning = RF_MEANS_POLICY};
static const rf_field cidrs = {
    .type = RF_FIELD_LIST, .element = &text, .meaning = RF_MEANS_CIDR, .unordered = true};
static const rf_field members[] = {{.name = "port", .type = RF_FIELD_INTEGER},
                                   {.name = "protocol", .meaning = RF_MEANS_PROTOCOL},
                                   {.name = "on", .type = RF_FIELD_BOOLEAN},
                                   {.name = "password", .write_only = true}};
static const rf_field rule = {
    .type = RF_FIELD_OBJECT, .fields = members, .field_count = RF_COUNT(members)};

#define SATISFIES(field, want, have)                                                               \
    rf_satisfies(arena, &(field), json(arena, want), json(arena, have))
#define CLASHES(field, a, b) rf_clashes(arena, &(field), json(arena, a), json(arena, b))

// Policies are held as text.
static bool policy_satisfies(rf_arena *arena, const char *want, const char *have) {
    return rf_satisfies(arena, &policy, rf_string(arena, rf_json_pretty(arena, json(arena, want))),
                        rf_string(arena, rf_json(arena, json(arena, have))));
}

static bool statement_satisfies(rf_arena *arena, const char *want, const char *have) {
    return policy_satisfies(arena, rf_format(arena, "{'Statement':{%s}}", want),
                            rf_format(arena, "{'Statement':[{%s}]}", have));
}

// Journals hold these forms, so a change to this table is a change of format.
TEST(normal_forms_are_fixed) {
    static const struct {
        rf_meaning meaning;
        const char *given, *normal;
    } cases[] = {
        {RF_MEANS_PROTOCOL, "TCP", "6"},
        {RF_MEANS_PROTOCOL, "all", "-1"},
        {RF_MEANS_PROTOCOL, "-1", "-1"},
        {RF_MEANS_PROTOCOL, "017", "17"},
        {RF_MEANS_PROTOCOL, "icmpv6", "58"},
        {RF_MEANS_PROTOCOL, "Pigeon", "Pigeon"},
        {RF_MEANS_CIDR, "10.1.255.3/17", "10.1.128.0/17"},
        {RF_MEANS_CIDR, "1.2.3.4/32", "1.2.3.4/32"},
        {RF_MEANS_CIDR, "1.2.3.4/0", "0.0.0.0/0"},
        {RF_MEANS_CIDR, "2001:0DB8:0:0::1/64", "2001:db8::/64"},
        {RF_MEANS_CIDR, "10.0.0.1/33", "10.0.0.1/33"},
        {RF_MEANS_DNS_NAME, "\\052.Example.COM.", "*.example.com"},
        {RF_MEANS_DNS_NAME, "a\\056b\\05", "a\\056b\\05"},
        {RF_MEANS_DNS_NAME, ".", "."},
        {RF_MEANS_CASELESS, "AbC", "abc"},
        {RF_MEANS_PATH, "//a///./b//", "a/./b/"},
        {RF_MEANS_MEMBER, "serviceAccount:CI@Example.com", "serviceAccount:ci@example.com"},
        {RF_MEANS_MEMBER, "deleted:user:A@b.c?uid=1", "deleted:user:a@b.c?uid=1"},
        {RF_MEANS_MEMBER, "principal://iam/Subject", "principal://iam/Subject"},
        {RF_MEANS_JSON, "{ \"b\": [2, 1], \"a\": 1.0 }", "{\"a\":1,\"b\":[2,1]}"},
        {RF_MEANS_JSON, "{oops", "{oops"},
        {RF_MEANS_POLICY, "%7B%7D", "%7B%7D"},
        {RF_MEANS_POLICY, "{\"Version\":\"2012-10-17\",\"Statement\":{\"Action\":\"S3:*\"}}",
         "{\"Statement\":[{\"Action\":[\"s3:*\"]}]}"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_field field = {.meaning = cases[i].meaning};
        const rf_value *normal = rf_normal(arena, &field, rf_string(arena, cases[i].given));
        CHECK_STR(rf_str(normal), cases[i].normal);
        CHECK_STR(rf_str(rf_normal(arena, &field, normal)), cases[i].normal);
    }
    CHECK_JSON(rf_normal(arena, &cidrs, json(arena, "['9.0.0.1/8','10.0.0.0/8','9.0.0.0/8']")),
               "['10.0.0.0/8','9.0.0.0/8']");
    CHECK_JSON(rf_normal(arena, &rule, json(arena, "[{'port':'80','protocol':6,'on':false}]")),
               "{'port':80,'protocol':'6'}");
}

TEST(policy_spelling_is_no_difference) {
    static const char *const cases[][2] = {
        {"'Action':['b:Y','a:X','a:x']", "'Action':['A:X','b:y']"},
        {"'NotResource':['r']", "'NotResource':'r'"},
        {"'Sid':'','Effect':'Allow'", "'Effect':'Allow'"},
        {"'Principal':{'AWS':'123456789012'}",
         "'Principal':{'AWS':['arn:aws-cn:iam::123456789012:root']}"},
        {"'Principal':'*'", "'Principal':{'AWS':'*'}"},
        {"'Condition':{'Bool':{'k':false},'NumericEquals':{'n':[2,1]}}",
         "'Condition':{'Bool':{'k':['false']},'NumericEquals':{'n':['1','2']}}"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        CHECK(statement_satisfies(arena, cases[i][0], cases[i][1]));
        CHECK(statement_satisfies(arena, cases[i][1], cases[i][0]));
    }
    CHECK(policy_satisfies(arena, "{'Statement':[{'Sid':'a'},{'Sid':'b'}]}",
                           "{'Statement':[{'Sid':'b'},{'Sid':'a'}]}"));
}

TEST(policy_changes_are_differences) {
    static const char *const cases[][2] = {
        {"'Action':'a:x'", "'NotAction':'a:x'"},
        {"'Action':'a:x'", "'Action':['a:x','a:y']"},
        {"'Resource':'Bucket'", "'Resource':'bucket'"},
        {"'Resource':'x y%2F*'", "'Resource':'x y/*'"},
        {"'Effect':'Allow'", "'Effect':'Allow','Condition':{'Bool':{'k':false}}"},
        {"'Principal':{'AWS':'123456789012'}",
         "'Principal':{'AWS':'arn:aws:iam::123456789012:user/root'}"},
        {"'Principal':'*'", "'Principal':{'Service':'*'}"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        CHECK(!statement_satisfies(arena, cases[i][0], cases[i][1]));
        CHECK(!statement_satisfies(arena, cases[i][1], cases[i][0]));
    }
}

TEST(a_missing_policy_version_fits_either_default) {
    CHECK(policy_satisfies(arena, "{'Id':'${x}'}", "{'Id':'${x}','Version':'2008-10-17'}"));
    CHECK(policy_satisfies(arena, "{'Id':'${x}'}", "{'Id':'${x}','Version':'2012-10-17'}"));
    CHECK(policy_satisfies(arena, "{'Id':'x','Version':'2012-10-17'}", "{'Id':'x'}"));
    CHECK(!policy_satisfies(arena, "{'Id':'${x}','Version':'2012-10-17'}", "{'Id':'${x}'}"));
    CHECK(!policy_satisfies(arena, "{'Version':'2012-10-17'}", "{'Version':'2008-10-17'}"));
}

TEST(missing_equals_zero) {
    CHECK(rf_satisfies(arena, &integer, json(arena, "0"), NULL));
    CHECK(rf_satisfies(arena, &cidrs, NULL, json(arena, "[]")));
    CHECK(!rf_satisfies(arena, &cidrs, json(arena, "['::/0']"), NULL));
    CHECK(!rf_satisfies(arena, &text, NULL, json(arena, "'a'")));
    CHECK(!rf_satisfies(arena, &policy, json(arena, "'{}'"), NULL));
    CHECK(SATISFIES(integer, "443", "'443'"));
}

TEST(omitted_members_and_tags_are_unmanaged) {
    rf_field map = {.type = RF_FIELD_MAP, .element = &text}, tags = map;
    tags.meaning = RF_MEANS_TAGS;
    CHECK(SATISFIES(rule, "{'protocol':'tcp','on':false}", "[{'protocol':'6','port':1}]"));
    CHECK(SATISFIES(rule, "{'password':'x'}", "{}"));
    CHECK(!SATISFIES(rule, "{'on':false}", "{'on':true}"));
    CHECK(SATISFIES(tags, "{'a':'1'}", "{'a':'1','b':'2'}"));
    CHECK(!SATISFIES(tags, "{'a':'1'}", "{'a':'2'}"));
    CHECK(!SATISFIES(tags, "{'a':''}", "{}"));
    CHECK(!SATISFIES(map, "{'a':'1'}", "{'a':'1','b':'2'}"));
}

TEST(lists_of_objects_pair_up) {
    rf_field list = {.type = RF_FIELD_LIST, .element = &rule}, set = list;
    set.unordered = true;
    CHECK(SATISFIES(list, "[{'port':1},{'port':2}]", "[{'port':1,'on':true},{'port':2}]"));
    CHECK(!SATISFIES(list, "[{'port':1},{'port':2}]", "[{'port':2},{'port':1}]"));
    CHECK(!SATISFIES(list, "[{'port':1}]", "[{'port':1},{'port':2}]"));
    // The first wanted item fits both, and must leave the second its only match.
    CHECK(
        SATISFIES(set, "[{'on':true},{'port':1}]", "[{'on':true,'port':1},{'on':true,'port':2}]"));
    CHECK(!SATISFIES(set, "[{'on':true},{'port':1}]", "[{'on':true,'port':1},{'port':2}]"));
    CHECK(!SATISFIES(set, "[{'port':1}]", "[{'port':1},{'port':2}]"));
}

TEST(a_link_may_be_wanted_by_its_end) {
    rf_field link = {.meaning = RF_MEANS_LINK}, links = cidrs;
    links.meaning = RF_MEANS_LINK;
    const char *url = "'https://www.googleapis.com/compute/v1/projects/p/global/networks/net'";
    CHECK(SATISFIES(link, "'net'", url) && SATISFIES(link, "'global/networks/net'", url));
    CHECK(SATISFIES(link, url, "'projects/p/global/networks/net'"));
    CHECK(!SATISFIES(link, "'et'", url) && !SATISFIES(link, "''", url));
    CHECK(!SATISFIES(link, "'projects/q/global/networks/net'", url));
    CHECK(SATISFIES(links, "['b','a']", "['projects/p/x/a','projects/p/x/b']"));
    CHECK(!SATISFIES(links, "['a']", "['projects/p/x/a','projects/p/x/b']"));
}

TEST(clashes) {
    CHECK(CLASHES(cidr, "'10.0.0.0/16'", "'10.0.128.0/24'"));
    CHECK(!CLASHES(cidr, "'10.0.0.0/25'", "'10.0.0.128/25'"));
    CHECK(!CLASHES(cidr, "'0.0.0.0/0'", "'::/0'"));
    CHECK(!CLASHES(cidr, "''", "''"));
    CHECK(CLASHES(cidrs, "['1.0.0.0/8','2.0.0.1/8']", "['2.0.0.0/8']"));
    CHECK(!CLASHES(cidrs, "['1.0.0.0/8']", "['1.1.0.0/16']"));
    CHECK(CLASHES(text, "'a'", "'a'") && !CLASHES(text, "'a'", "'b'"));
}
