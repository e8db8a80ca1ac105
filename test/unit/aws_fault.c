// Classifying AWS's errors, and wording them for users.
#include "adapters/aws/fault.h"
#include "test/support/check.h"

#include <string.h>

static rf_aws_verdict classify(rf_arena *arena, const rf_aws_error *error) {
    rf_error_rule_cache rules = {.cloud = "aws"};
    rf_aws_verdict verdict = rf_aws_classify(arena, &rules, error);
    rf_error_rule_cache_free(&rules);
    return verdict;
}

TEST(classifies_by_code_message_and_status) {
    static const struct {
        int status;
        rf_fault fault;
        const char *service, *code, *message;
    } cases[] = {
        {400, RF_FAULT_ABSENT, "ec2", "InvalidVpcID.NotFound", ""},
        {404, RF_FAULT_ABSENT, "iam", "NoSuchEntity", ""},
        {400, RF_FAULT_ABSENT, "ecr", "RepositoryNotFoundException", ""},
        {400, RF_FAULT_CONFLICT, "ec2", "InvalidSubnet.Conflict", ""},
        {400, RF_FAULT_CONFLICT, "ec2", "InvalidPermission.Duplicate", ""},
        {409, RF_FAULT_CONFLICT, NULL, "EntityAlreadyExists", ""},
        {412, RF_FAULT_CONFLICT, "s3", "PreconditionFailed", ""},
        {400, RF_FAULT_NOT_YET, NULL, "DependencyViolation", ""},
        {409, RF_FAULT_NOT_YET, NULL, "DeleteConflict", ""},
        {409, RF_FAULT_NOT_YET, NULL, "OperationAborted", ""},
        {409, RF_FAULT_NOT_YET, NULL, "ConcurrentModification", ""},
        {400, RF_FAULT_NOT_YET, "ec2", "IncorrectState", ""},
        {400, RF_FAULT_NOT_YET, NULL, "MalformedPolicyDocument", "Invalid principal in policy"},
        {400, RF_FAULT_NOT_YET, "eks", "InvalidParameterException", "Error in role params"},
        {400, RF_FAULT_INVALID, "eks", "InvalidParameterException",
         "unsupported Kubernetes version"},
        {400, RF_FAULT_INVALID, NULL, "MalformedPolicyDocument", "Syntax errors in policy."},
        {503, RF_FAULT_THROTTLED, NULL, "RequestLimitExceeded", ""},
        {400, RF_FAULT_THROTTLED, NULL, "Throttling", ""},
        {400, RF_FAULT_THROTTLED, NULL, "LimitExceededException", "Rate exceeded"},
        {429, RF_FAULT_THROTTLED, NULL, "", ""},
        {400, RF_FAULT_INVALID, NULL, "LimitExceededException", "too many repositories"},
        {400, RF_FAULT_INVALID, NULL, "VpcLimitExceeded", ""},
        {409, RF_FAULT_INVALID, NULL, "LimitExceeded", ""},
        {400, RF_FAULT_DENIED, NULL, "ExpiredToken", ""},
        {403, RF_FAULT_DENIED, NULL, "SomethingNew", ""},
        {400, RF_FAULT_INVALID, NULL, "SomethingNew", ""},
        {404, RF_FAULT_INVALID, NULL, "", "Not Found"},
        {404, RF_FAULT_ABSENT, "sns", "NotFound", ""},
        {404, RF_FAULT_UNKNOWN, "ecr", "NotFound", ""},
        {404, RF_FAULT_NOT_YET, "s3", "NoSuchEntity", ""},
        {500, RF_FAULT_UNKNOWN, "iam", "NoSuchEntity", ""},
        {408, RF_FAULT_UNKNOWN, NULL, "", ""},
        {200, RF_FAULT_UNKNOWN, NULL, "InternalError", ""},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_aws_error error = {.service = cases[i].service,
                              .status = cases[i].status,
                              .code = cases[i].code,
                              .message = cases[i].message};
        CHECK_STR(rf_format(arena, "%s %d", error.code, classify(arena, &error).fault),
                  rf_format(arena, "%s %d", error.code, cases[i].fault));
    }
    CHECK_INT(classify(arena, &(rf_aws_error){.status = 404, .bare = true}).fault, RF_FAULT_ABSENT);
}

static const char *line(rf_arena *arena, const char *code, const char *message) {
    rf_aws_error error = {.call = "Call",
                          .status = 403,
                          .code = code,
                          .message = message,
                          .hidden = {"session-token-value", "test", "0123-request-id"}};
    return classify(arena, &error).line;
}

TEST(a_line_has_the_call_the_cause_and_the_way_out) {
    CHECK_STR(line(arena, "InvalidClientTokenId", "The latest token\n is \x1b invalid."),
              "Call: InvalidClientTokenId: The latest token is invalid; check the AWS credentials");
    CHECK_STR(line(arena, "", NULL), "Call: HTTP 403; check the endpoint and any proxy");
}

TEST(cuts_what_is_noisy_secret_or_unique) {
    static const char *const cases[][2] = {
        {"Not allowed. Encoded authorization failure message: AbC", "Not allowed"},
        {"No match.\n\nThe Canonical String for this request should have been 'POST", "No match"},
        {"Bad header: AWS4-HMAC-SHA256 Credential=AKIA/x, Signature=ab", "Bad header"},
        {"Bad policy: {\"Version\": 1}", "Bad policy"},
        {"Blocked <HTML><body>x", "Blocked"},
        {"Failed (Service: S3; Request ID: 1)", "Failed"},
        {"Token session-token-value in 0123-request-id is bad", "Token ... in ... is bad"},
        {"20260101T000000Z is before 2026-01-01T00:05:00.1Z now", "... is before ... now"},
        {"Role arn:aws:iam::123456789012:role/a and 10.0.0.0/16",
         "Role arn:aws:iam::123456789012:role/a and 10.0.0.0/16"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_STR(
            line(arena, "AuthFailure", cases[i][0]),
            rf_format(arena, "Call: AuthFailure: %s; check the AWS credentials", cases[i][1]));
}

TEST(a_long_message_keeps_its_way_out) {
    rf_buf message = {.arena = arena};
    for (int i = 0; i < 100000; i++)
        rf_buf_str(&message, "word ");
    const char *text = line(arena, "AuthFailure", message.data);
    CHECK(strlen(text) < 500);
    CHECK(rf_ends(text, "...; check the AWS credentials"));
}
