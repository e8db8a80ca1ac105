// Works out the URL and the signing region of an AWS request.
#include "adapters/aws/endpoint.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

typedef struct {
    const char *region_prefix, *name, *usual_region;
    const char *domain; // NULL where refold doesn't know the endpoints
} partition;

static const partition PARTITIONS[] = {
    {"cn-", "aws-cn", "cn-north-1", "amazonaws.com.cn"},
    {"us-gov-", "aws-us-gov", "us-gov-west-1", "amazonaws.com"},
    {"us-iso-", "aws-iso", "us-iso-east-1", NULL},
    {"us-isob-", "aws-iso-b", "us-isob-east-1", NULL},
    {"eu-isoe-", "aws-iso-e", "eu-isoe-west-1", NULL},
    {"us-isof-", "aws-iso-f", "us-isof-south-1", NULL},
    {"eusc-", "aws-eusc", "eusc-de-east-1", NULL},
    {"", "aws", "us-east-1", "amazonaws.com"},
};

typedef struct {
    const char *service, *partition, *host, *signing_region;
} global_endpoint;

static const global_endpoint GLOBALS[] = {
    {"cloudfront", "aws", "cloudfront.amazonaws.com", "us-east-1"},
    {"cloudfront", "aws-cn", "cloudfront.cn-northwest-1.amazonaws.com.cn", "cn-northwest-1"},
    {"iam", "aws", "iam.amazonaws.com", "us-east-1"},
    {"iam", "aws-cn", "iam.cn-north-1.amazonaws.com.cn", "cn-north-1"},
    {"iam", "aws-us-gov", "iam.us-gov.amazonaws.com", "us-gov-west-1"},
    {"route53", "aws", "route53.amazonaws.com", "us-east-1"},
    {"route53", "aws-cn", "route53.amazonaws.com.cn", "cn-northwest-1"},
    {"route53", "aws-us-gov", "route53.us-gov.amazonaws.com", "us-gov-west-1"},
};

static const partition *partition_of(const char *region) {
    const partition *found = PARTITIONS;
    while (!rf_starts(region, found->region_prefix))
        found++;
    return found;
}

const char *rf_aws_partition_of(const char *region) {
    return partition_of(region)->name;
}

const char *rf_aws_default_region(const rf_aws_settings *settings) {
    const char *region = settings->region ? settings->region : "us-east-1";
    for (const partition *each = PARTITIONS; each < PARTITIONS + RF_COUNT(PARTITIONS); each++)
        if (rf_eq(each->name, settings->partition) && each != partition_of(region))
            return each->usual_region;
    return region;
}

static const global_endpoint *global_of(const rf_wire_service *service, const char *region) {
    for (size_t i = 0; i < RF_COUNT(GLOBALS); i++)
        if (rf_eq(GLOBALS[i].service, service->endpoint_prefix) &&
            rf_eq(GLOBALS[i].partition, rf_aws_partition_of(region)))
            return &GLOBALS[i];
    return NULL;
}

// Normalises a service's name, so that "CloudWatch Logs" matches cloudwatchlogs in a kind's group.
static const char *squeezed(rf_arena *arena, const char *name) {
    rf_buf out = {.arena = arena};
    for (const char *c = rf_lower(arena, name); *c; c++)
        if (*c != ' ')
            rf_buf_char(&out, *c);
    return rf_buf_text(&out);
}

// Whether a ProviderConfig's endpoint is meant for the service.
static bool covers(const rf_value *endpoint, const rf_wire_service *service) {
    RF_SCRATCH(scratch);
    const rf_value *services = rf_get(endpoint, "services");
    RF_EACH(each, services) {
        const char *name = squeezed(&scratch, rf_str(each->value));
        if (rf_eq(name, service->name) || rf_eq(name, squeezed(&scratch, service->service_id)))
            return true;
    }
    return endpoint && !rf_count(services);
}

const char *rf_aws_signing_region(const rf_aws_settings *settings, const rf_wire_service *service,
                                  const char *region) {
    const char *configured = rf_get_str(settings->endpoint, "signingRegion");
    if (!rf_blank(configured) && covers(settings->endpoint, service))
        return configured;
    const global_endpoint *global = global_of(service, region);
    return global ? global->signing_region : region;
}

static bool is_label(const char *text) {
    size_t size = strspn(text, LETTERS DIGITS "-");
    return size > 0 && size < 64 && !text[size] && text[0] != '-' && text[size - 1] != '-';
}

// A region is two or more words and a number, as in us-east-1. Accepting any DNS label would be
// unsafe: the "region" s3 would give the host ec2.s3.amazonaws.com, which is somebody's bucket.
static bool is_region(const char *text) {
    size_t words = 0;
    for (size_t size; (size = strspn(text, LETTERS)) && text[size] == '-'; text += size + 1)
        words++;
    return words >= 2 && *text && !text[strspn(text, DIGITS)];
}

static bool bad_region(rf_arena *arena, const char *region, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "'%s' is not an AWS region; use one such as us-east-1",
                   rf_one_line(arena, region, 64));
}

static bool address_override(rf_arena *arena, const char *url, const char *source,
                             rf_http_request *request, rf_error *err) {
    rf_http_request base = {0};
    if (!rf_http_set_url(arena, &base, url, err) || !rf_blank(base.query))
        return rf_fail(err, RF_BAD_INPUT, "%s is not a plain URL; write it as https://HOST[:PORT]",
                       source);
    rf_bytes prefix = rf_bytes_of(base.path);
    prefix.size -= rf_ends(base.path, "/");
    request->scheme = base.scheme;
    request->host = base.host;
    request->path = rf_format(arena, "%.*s%s", (int)prefix.size, prefix.data,
                              rf_blank(request->path) ? "/" : request->path);
    return true;
}

// A bucket name with dots stays in the path, since S3's wildcard certificate covers only one label.
static void move_bucket_to_host(rf_arena *arena, const char *bucket, rf_http_request *request) {
    if (!is_label(bucket) || strlen(bucket) < 3 ||
        !rf_starts(request->path, rf_format(arena, "/%s", bucket)))
        return;
    const char *rest = request->path + 1 + strlen(bucket);
    if (*rest && *rest != '/')
        return;
    request->host = rf_format(arena, "%s.%s", bucket, request->host);
    request->path = *rest ? rest : "/";
}

// The URL that a ProviderConfig gives the service, or NULL.
static const char *configured_url(rf_arena *arena, const rf_value *endpoint,
                                  const rf_wire_service *service, const char *region) {
    const rf_value *url = rf_get(endpoint, "url");
    if (!covers(endpoint, service))
        return NULL;
    if (rf_eq(rf_get_str(url, "type"), "Static"))
        return rf_get_str(url, "static");
    const char *place = global_of(service, region) ? "" : rf_format(arena, "%s.", region);
    return rf_format(arena, "%s://%s.%s%s", rf_str(rf_at(url, "dynamic.protocol")),
                     service->endpoint_prefix, place, rf_str(rf_at(url, "dynamic.host")));
}

bool rf_aws_address(rf_arena *arena, const rf_aws_settings *settings,
                    const rf_wire_service *service, const char *region, const char *bucket,
                    rf_http_request *request, rf_error *err) {
    if (!is_label(region))
        return bad_region(arena, region, err);
    const char *source = "the ProviderConfig's endpoint";
    const char *url = configured_url(arena, settings->endpoint, service, region);
    url = url ? url : rf_aws_endpoint_override(arena, settings, service->service_id, &source);
    if (url)
        return address_override(arena, url, source, request, err);
    if (!is_region(region))
        return bad_region(arena, region, err);
    const char *domain = partition_of(region)->domain;
    if (!domain || settings->fips)
        return rf_fail(err, RF_BAD_INPUT,
                       "refold doesn't know the %sendpoints of %s; set AWS_ENDPOINT_URL_<SERVICE>",
                       settings->fips ? "FIPS " : "", region);
    const global_endpoint *global = global_of(service, region);
    const char *host = global
                           ? global->host
                           : rf_format(arena, "%s.%s.%s", service->endpoint_prefix, region, domain);
    request->scheme = "https";
    request->host = rf_format(arena, "%s%s", rf_bytes_of(request->host).data, host);
    if (bucket && !settings->path_style)
        move_bucket_to_host(arena, bucket, request);
    return true;
}
