// Choosing an AWS service's endpoint.
#include "adapters/aws/endpoint.h"
#include "test/support/check.h"

#include <stdlib.h>

// The URL, or the error.
static const char *address(rf_arena *arena, rf_aws_settings settings, const char *prefix,
                           const char *region, const char *bucket) {
    clearenv();
    rf_wire_service service = {.endpoint_prefix = prefix, .service_id = prefix};
    rf_http_request request = {.host = "", .path = "/"};
    if (bucket)
        request.path = rf_format(arena, "/%s/k", rf_url_encode(arena, bucket, ""));
    rf_error err;
    return rf_aws_address(arena, &settings, &service, region, bucket, &request, &err)
               ? rf_http_url(arena, &request)
               : rf_strdup(arena, err.text);
}

static const rf_aws_settings PLAIN = {0};

TEST(knows_three_partitions_and_their_global_services) {
    static const char *const cases[][4] = {
        {"ec2", "eu-north-1", "ec2.eu-north-1.amazonaws.com", "eu-north-1"},
        {"api.ecr", "cn-north-1", "api.ecr.cn-north-1.amazonaws.com.cn", "cn-north-1"},
        {"sts", "us-gov-east-1", "sts.us-gov-east-1.amazonaws.com", "us-gov-east-1"},
        {"iam", "eu-north-1", "iam.amazonaws.com", "us-east-1"},
        {"iam", "cn-northwest-1", "iam.cn-north-1.amazonaws.com.cn", "cn-north-1"},
        {"iam", "us-gov-east-1", "iam.us-gov.amazonaws.com", "us-gov-west-1"},
        {"route53", "cn-north-1", "route53.amazonaws.com.cn", "cn-northwest-1"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *const *each = cases[i];
        CHECK_STR(address(arena, PLAIN, each[0], each[1], NULL),
                  rf_format(arena, "https://%s/", each[2]));
        CHECK_STR(rf_aws_signing_region(&(rf_aws_settings){0},
                                        &(rf_wire_service){.endpoint_prefix = each[0]}, each[1]),
                  each[3]);
    }
    CHECK_STR(rf_aws_partition_of("us-gov-west-1"), "aws-us-gov");
}

TEST(does_not_guess_other_endpoints) {
    CHECK_HAS(address(arena, PLAIN, "ec2", "us-iso-east-1", NULL), "set AWS_ENDPOINT_URL_");
    CHECK_HAS(address(arena, (rf_aws_settings){.fips = true}, "ec2", "us-east-1", NULL), "FIPS");
}

TEST(a_region_cannot_choose_the_host) {
    static const char *const regions[] = {"",   "x.example/", "us-east-1.x",  "us-east-1@x", "a\nb",
                                          "s3", "compute-1",  "s3-us-west-2", "us-east-"};
    for (size_t i = 0; i < RF_COUNT(regions); i++)
        CHECK_HAS(address(arena, PLAIN, "ec2", regions[i], NULL), "is not an AWS region");
}

TEST(only_a_plain_bucket_name_joins_the_host) {
    CHECK_STR(address(arena, PLAIN, "s3", "us-east-2", "my-b"),
              "https://my-b.s3.us-east-2.amazonaws.com/k");
    static const char *const names[] = {"a.b.c", "Upper", "x.example/", "a@b:1", "-ab", "a_b"};
    for (size_t i = 0; i < RF_COUNT(names); i++)
        CHECK_STR(address(arena, PLAIN, "s3", "us-east-2", names[i]),
                  rf_format(arena, "https://s3.us-east-2.amazonaws.com/%s/k",
                            rf_url_encode(arena, names[i], "")));
}

TEST(an_override_keeps_its_path_and_the_bucket_stays_in_it) {
    rf_aws_settings settings = {.endpoint_url = "http://localhost:9/base/"};
    CHECK_STR(address(arena, settings, "s3", "local", "my-b"), "http://localhost:9/base/my-b/k");
    CHECK_HAS(address(arena, settings, "s3", "a/b", "my-b"), "is not an AWS region");
    static const char *const bad[] = {"localhost:9", "ftp://h", "http://u:p@h", "http://h/?q"};
    for (size_t i = 0; i < RF_COUNT(bad); i++)
        CHECK_STR(address(arena, (rf_aws_settings){.endpoint_url = bad[i]}, "s3", "local", NULL),
                  "the profile's endpoint_url is not a plain URL; write it as https://HOST[:PORT]");
}

TEST(a_config_may_keep_the_bucket_in_the_path) {
    CHECK_STR(address(arena, (rf_aws_settings){.path_style = true}, "s3", "us-east-2", "my-b"),
              "https://s3.us-east-2.amazonaws.com/my-b/k");
}

TEST(a_configs_partition_beats_the_workers_region) {
    rf_aws_settings settings = {.region = "cn-northwest-1", .partition = "aws-us-gov"};
    CHECK_STR(rf_aws_default_region(&settings), "us-gov-west-1");
    settings.partition = "aws-cn";
    CHECK_STR(rf_aws_default_region(&settings), "cn-northwest-1");
    CHECK_STR(rf_aws_default_region(&PLAIN), "us-east-1");
}
