// Takes a queue's URL apart, and writes the policy that lets a worker use the queue.
#include "adapters/aws/changes/queue_url.h"

#include "adapters/aws/endpoint.h"
#include "adapters/aws/policy.h"
#include "refold/changes.h"

#include <string.h>

#define DIGITS "0123456789"
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" DIGITS

enum { ACCOUNT_DIGITS = 12, LONGEST_NAME = 80 };

static bool has_only(const char *text, const char *characters) {
    return !rf_blank(text) && !text[strspn(text, characters)];
}

// The host is sqs.REGION.DOMAIN, perhaps after a VPC endpoint's id, or the older
// REGION.queue.DOMAIN.
static const char *region_in(char *host) {
    if (rf_eq(host, "queue.amazonaws.com"))
        return "us-east-1";
    const char *before = "";
    for (const char *label; (label = strsep(&host, ".")); before = label) {
        const char *region = rf_eq(before, "sqs") || rf_eq(before, "sqs-fips") ? label
                             : rf_eq(label, "queue")                           ? before
                                                                               : "";
        if (strchr(region, '-'))
            return region;
    }
    return "";
}

bool rf_queue_url_parse(rf_arena *arena, const char *text, rf_queue_url *url, rf_error *err) {
    bool is_http = rf_starts(text, "https://") || rf_starts(text, "http://");
    char *rest = rf_strdup(arena, is_http ? strstr(text, "//") + 2 : "");
    char *host = strsep(&rest, "/");
    url->region = region_in(rf_strdup(arena, host));
    url->account = strsep(&rest, "/");
    url->name = rest;
    if (!has_only(host, ALPHANUMERIC ".-_:[]") || !has_only(url->account, DIGITS) ||
        strlen(url->account) != ACCOUNT_DIGITS || !has_only(url->name, ALPHANUMERIC ".-_") ||
        strlen(url->name) > LONGEST_NAME)
        return rf_fail(err, RF_BAD_INPUT,
                       "--changes-queue takes a queue's URL; write it as "
                       "https://sqs.REGION.amazonaws.com/ACCOUNT/NAME");
    return true;
}

const rf_value *rf_change_queue_allow(rf_arena *arena, const rf_value *documents, const char *url,
                                      rf_error *err) {
    rf_queue_url parts;
    if (!rf_queue_url_parse(arena, url, &parts, err))
        return NULL;
    const char *statement =
        rf_format(arena,
                  "{\"Effect\":\"Allow\",\"Resource\":\"arn:%s:sqs:%s:%s:%s\",\"Action\":["
                  "\"sqs:DeleteMessage\",\"sqs:GetQueueAttributes\",\"sqs:ReceiveMessage\"]}",
                  rf_aws_partition_of(parts.region), *parts.region ? parts.region : "*",
                  parts.account, parts.name);
    return rf_aws_add_statement(arena, documents, rf_json_read(arena, statement));
}
