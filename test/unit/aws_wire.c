// Encoding requests and decoding replies in AWS's wire protocols.
#include "adapters/aws/wire/codec.h"
#include "test/support/check.h"

#include "refold/files.h"

#include <string.h>

// `call` is "SERVICE:Operation".
static const rf_wire_operation *find(rf_arena *arena, const char *call) {
    char *name = rf_strdup(arena, call);
    const char *path = rf_format(arena, "apis/aws.%s.json", strsep(&name, ":"));
    rf_error err;
    const rf_wire_operation *operation =
        rf_wire_operation_find(rf_wire_service_parse(arena, rf_file_find(path), &err), name);
    CHECK(operation);
    return operation;
}

static rf_http_request encode(rf_arena *arena, const char *call, const char *params) {
    rf_http_request request = {0};
    rf_error err = {0};
    if (!rf_wire_encode(arena, find(arena, call), json(arena, params), &request, &err))
        CHECK_STR(err.text, "");
    return request;
}

static const char *refusal(rf_arena *arena, const char *call, const char *params) {
    rf_http_request request = {0};
    rf_error err = {0};
    CHECK(!rf_wire_encode(arena, find(arena, call), json(arena, params), &request, &err));
    CHECK_INT(err.code, RF_BAD_INPUT);
    return rf_strdup(arena, err.text);
}

// A reply that is refused has no code at all.
static rf_wire_reply decode(rf_arena *arena, const char *call, int status, const char *body) {
    rf_http_response response = {.status = status, .body = rf_bytes_of(body)};
    rf_wire_reply reply;
    rf_error err = {0};
    if (rf_wire_decode(arena, find(arena, call), &response, &reply, &err))
        return reply;
    CHECK_INT(err.code, RF_UNAVAILABLE);
    return (rf_wire_reply){0};
}

TEST(writes_forms_with_text_kept_as_text) {
    CHECK_STR(encode(arena, "ec2:CreateTags",
                     "{'Resources': ['vpc-1'], 'DryRun': null,"
                     " 'Tags': [{'Key': 'a&b=c', 'Value': 80}]}")
                  .body.data,
              "Action=CreateTags&Version=2016-11-15&ResourceId.1=vpc-1&Tag.1.Key=a%26b%3Dc"
              "&Tag.1.Value=80");
    CHECK_STR(encode(arena, "iam:UntagRole", "{'RoleName': 'r', 'TagKeys': ['a +']}").body.data,
              "Action=UntagRole&Version=2010-05-08&RoleName=r&TagKeys.member.1=a%20%2B");
}

TEST(writes_json_with_its_target) {
    rf_http_request request =
        encode(arena, "ecr:DeleteRepository", "{'repositoryName': 'r', 'force': 'true'}");
    CHECK_STR(request.body.data, "{\"force\":true,\"repositoryName\":\"r\"}");
    CHECK_STR(rf_http_header_get(&request.headers, "X-Amz-Target"),
              "AmazonEC2ContainerRegistry_V20150921.DeleteRepository");
}

TEST(escapes_an_object_key_and_sums_the_body) {
    rf_http_request request = encode(arena, "s3:PutObject",
                                     "{'Bucket': 'b', 'Key': '/a/../{b} +?#%', 'Body': 'YWJj',"
                                     " 'Metadata': {'k': 'v'}}");
    CHECK_STR(request.path, "/b//a/../%7Bb%7D%20%2B%3F%23%25");
    CHECK_STR(request.body.data, "abc");
    CHECK_STR(rf_http_header_get(&request.headers, "Content-MD5"), "kAFQmDzST7DWlj99KOF/cg==");
    CHECK_STR(rf_http_header_get(&request.headers, "x-amz-meta-k"), "v");
}

TEST(escapes_xml) {
    rf_http_request request = encode(arena, "s3:DeleteObjects",
                                     "{'Bucket': 'b', 'Delete': {'Objects': [{'Key': '<&\\r'}]}}");
    CHECK_STR(request.query, "delete");
    CHECK_STR(request.body.data, "<Delete xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">"
                                 "<Object><Key>&lt;&amp;&#xD;</Key></Object></Delete>");
    CHECK(rf_http_header_get(&request.headers, "Content-MD5"));
}

TEST(refuses_what_does_not_fit_without_showing_it) {
    CHECK_STR(refusal(arena, "s3:DeleteObject", "{'Bucket': 'b', 'Key': ''}"),
              "Key must have a value");
    CHECK_STR(refusal(arena, "ec2:CreateTags", "{'Tags': [{'Name': 'secret'}]}"),
              "Tags has no member Name");
    CHECK_STR(refusal(arena, "ec2:CreateTags", "{'Tags': [{'Key': ['secret']}]}"),
              "Tags.Key must be a string");
    CHECK_STR(refusal(arena, "iam:UpdateRole", "{'MaxSessionDuration': 1.5}"),
              "MaxSessionDuration must be a whole number");
    CHECK_HAS(refusal(arena, "iam:UpdateRole", "{'MaxSessionDuration': '9007199254740993'}"),
              "too large");
    CHECK_STR(refusal(arena, "s3:PutObject", "{'Bucket': 'b', 'Key': 'k', 'ContentType': 'a\\nb'}"),
              "ContentType: the header Content-Type holds a line break or control character: "
              "remove it");
}

TEST(reads_results) {
    rf_wire_reply reply = decode(arena, "ec2:DescribeVpcs", 200,
                                 "<DescribeVpcsResponse><requestId>7</requestId><vpcSet><item>"
                                 "<vpcId> a </vpcId><isDefault>true</isDefault><new/><tagSet/>"
                                 "</item></vpcSet></DescribeVpcsResponse>");
    CHECK_JSON(reply.output, "{'Vpcs': [{'VpcId': ' a ', 'IsDefault': true, 'Tags': []}]}");
    CHECK_STR(reply.request_id, "7");
    CHECK_JSON(
        decode(arena, "ecr:DescribeRepositories", 200, "{\"repositories\": [{\"createdAt\": 1.5}]}")
            .output,
        "{'repositories': [{'createdAt': '1970-01-01T00:00:01.500Z'}]}");
}

TEST(lists_keys_that_xml_cannot_carry) {
    CHECK_STR(encode(arena, "s3:ListObjectVersions", "{'Bucket': 'b'}").query,
              "versions&encoding-type=url");
    CHECK_JSON(decode(arena, "s3:ListObjectVersions", 200,
                      "<R><EncodingType>url</EncodingType><Version><Key>a+%2B%01</Key>"
                      "<VersionId>v+1</VersionId></Version></R>")
                   .output,
               "{'EncodingType': 'url', 'Versions': [{'Key': 'a +\\u0001', 'VersionId': 'v+1'}]}");
}

TEST(reads_errors) {
    rf_wire_reply reply = decode(arena, "s3:DeleteObjects", 200,
                                 " \n<?xml version='1.0'?><Error><Code>SlowDown</Code>"
                                 "<Message>m</Message><Region>r</Region></Error>");
    CHECK(!reply.output);
    CHECK_STR(reply.code, "SlowDown");
    CHECK_STR(reply.message, "m");
    CHECK_JSON(reply.details, "{'Region': 'r'}");
    reply = decode(arena, "s3:HeadObject", 404, "");
    CHECK_STR(reply.code, "404");
    CHECK_STR(reply.message, "Not Found");
    CHECK_STR(decode(arena, "iam:GetRole", 404, "<html><Code>NoSuchEntity</Code></html>").code,
              "404");
    CHECK_STR(decode(arena, "ecr:DeleteRepository", 400, "{\"__type\": \"a#Gone\"}").code, "Gone");
}

TEST(never_takes_a_foreign_reply_for_an_empty_listing) {
    static const char *const calls[] = {"ec2:DescribeVpcs", "iam:ListRoles",
                                        "ecr:DescribeRepositories", "s3:ListObjectVersions"};
    static const char *const bodies[] = {"", "OK", "[]", "<html><p>Sign in</p></html>",
                                         "<DescribeVpcsResponse><vpcSet>"};
    for (size_t i = 0; i < RF_COUNT(calls); i++)
        for (size_t j = 0; j < RF_COUNT(bodies); j++)
            CHECK(!decode(arena, calls[i], 200, bodies[j]).code);
    CHECK(!decode(arena, "ec2:DescribeVpcs", 200, "<DescribeSubnetsResponse/>").code);
    CHECK(!decode(arena, "iam:ListRoles", 200, "<ListRolesResponse/>").code);
    CHECK(!decode(arena, "ecr:DescribeRepositories", 200, "{\"repositories\": {}}").code);
    CHECK(!decode(arena, "s3:DeleteBucket", 200, "<html>Sign in").code);
}

static const char *nested(rf_arena *arena, int depth) {
    rf_buf xml = {.arena = arena};
    for (int i = 0; i < depth * 2; i++)
        rf_buf_str(&xml, i < depth ? "<a>" : "</a>");
    return xml.data;
}

TEST(refuses_entities_and_deep_nesting) {
    const char *call = "s3:GetBucketTagging";
    CHECK(!decode(arena, call, 200, "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>").code);
    CHECK(decode(arena, call, 200, nested(arena, RF_WIRE_DEPTH)).output);
    CHECK(!decode(arena, call, 200, nested(arena, RF_WIRE_DEPTH + 1)).code);
}
