// Reading AWS's settings from the environment and the shared files.
#include "adapters/aws/ini.h"
#include "adapters/aws/settings.h"
#include "test/support/check.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEYS(id) "aws_access_key_id = " id "\naws_secret_access_key = secret-" id "\n"

static rf_aws_files files;
static rf_aws_settings got;

// Each variable names one file for the whole program, so that a test can rewrite it.
static void write_file(rf_arena *arena, const char *variable, int *fd, const char *text) {
    *fd = *fd ? *fd : memfd_create(variable, 0);
    CHECK(ftruncate(*fd, 0) == 0);
    CHECK_INT(pwrite(*fd, text, strlen(text), 0), strlen(text));
    setenv(variable, rf_format(arena, "/proc/self/fd/%d", *fd), 1);
}

static void given(rf_arena *arena, const char *credentials, const char *config) {
    static int fds[2];
    clearenv();
    setenv("AWS_EC2_METADATA_DISABLED", "true", 1);
    write_file(arena, "AWS_SHARED_CREDENTIALS_FILE", &fds[0], credentials);
    write_file(arena, "AWS_CONFIG_FILE", &fds[1], config);
}

// The access key id, or the error.
static const char *load(rf_arena *arena) {
    rf_error err;
    return rf_aws_settings_load(&files, arena, &got, &err) ? got.access_key_id
                                                           : rf_strdup(arena, err.text);
}

static const char *parse(rf_arena *arena, const char *text) {
    rf_error err;
    const rf_value *value = rf_ini_parse(arena, rf_bytes_of(text), &err);
    return value ? rf_json(arena, value) : rf_strdup(arena, err.text);
}

TEST(parses_files_from_windows_with_comments) {
    CHECK_STR(parse(arena, "\xEF\xBB\xBF[a] ; note\r\n# x\r\n ; y\r\n\r\nKey = v=1 # w \r\nb:2"),
              "{\"a\":{\"b\":\"2\",\"key\":\"v=1 # w\"}}");
}

TEST(indented_lines_nest_or_continue) {
    CHECK_STR(parse(arena, "[a]\n s3 =\n   x = 1\n\n   y = 2\n b = 3\n   4\n c =\n"),
              "{\"a\":{\"b\":\"3\\n4\",\"c\":\"\",\"s3\":{\"x\":\"1\",\"y\":\"2\"}}}");
}

TEST(refuses_bad_files_without_showing_values) {
    CHECK_STR(parse(arena, "[a]\nsecret\n"), "line 2 is neither a [section] nor a setting in one");
    CHECK_HAS(parse(arena, "a = secret\n"), "line 1");
    CHECK_STR(parse(arena, "[a]\nk=1\nK=2\n"), "'k' appears twice");
    CHECK_STR(parse(arena, "[a]\n[b]\n[a]\n"), "'a' appears twice");
    given(arena, "[default\n", "");
    CHECK_HAS(load(arena), getenv("AWS_SHARED_CREDENTIALS_FILE"));
}

TEST(the_environment_wins_and_takes_no_token_from_a_file) {
    given(arena, "[default]\n" KEYS("FILE") "aws_session_token = t\n", "");
    setenv("AWS_ACCESS_KEY_ID", "ENV", 1);
    CHECK_HAS(load(arena), "set AWS_SECRET_ACCESS_KEY");
    setenv("AWS_SECRET_ACCESS_KEY", "s", 1);
    CHECK_STR(load(arena), "ENV");
    CHECK(!got.session_token);
    setenv("AWS_ACCESS_KEY_ID", "", 1);
    CHECK_STR(load(arena), "FILE");
    CHECK_STR(got.session_token, "t");
}

TEST(chooses_the_profile_in_both_files) {
    given(arena, "[default]\n" KEYS("D") "[dev]\n" KEYS("DEV"),
          "[default]\nregion = eu-west-1\n[profile dev2]\nregion = x\n"
          "[profile  dev]\nregion = cn-north-1\n" KEYS("LOSES") "[profile \"a b\"]\n" KEYS("AB"));
    CHECK_STR(load(arena), "D");
    CHECK_STR(got.region, "eu-west-1");
    setenv("AWS_PROFILE", "dev", 1);
    CHECK_STR(load(arena), "DEV");
    CHECK_STR(got.secret_access_key, "secret-DEV");
    CHECK_STR(got.region, "cn-north-1");
    setenv("AWS_DEFAULT_REGION", "us-west-1", 1);
    setenv("AWS_REGION", "us-west-2", 1);
    setenv("AWS_PROFILE", "a b", 1);
    CHECK_STR(load(arena), "AB");
    CHECK_STR(got.region, "us-west-2");
    setenv("AWS_PROFILE", "de", 1);
    CHECK_HAS(load(arena), "the AWS profile 'de' is in neither shared file");
}

TEST(sees_a_change_of_the_same_size) {
    given(arena, "[default]\n" KEYS("OLD"), "");
    CHECK_STR(load(arena), "OLD");
    rf_aws_settings before = got;
    given(arena, "[default]\n" KEYS("NEW"), "");
    CHECK_STR(load(arena), "NEW");
    CHECK_STR(before.secret_access_key, "secret-OLD");
}

TEST(never_passes_over_a_source_that_it_cannot_use) {
    given(arena, "[default]\n" KEYS("SOURCE"), "[default]\nrole_arn = arn:aws:iam::1:role/r\n");
    CHECK_HAS(load(arena), "no credentials to assume its role with");
    given(arena, "[default]\n" KEYS("K"), "[default]\nsso_account_id = 1\n");
    CHECK_HAS(load(arena), "aws configure export-credentials --profile default");
    given(arena, "", "[default]\nrole_arn = r\nsource_profile = default\n");
    CHECK_HAS(load(arena), "in a circle");
    given(arena, "", "[default]\ncredential_process = x\n" KEYS("C"));
    CHECK(!load(arena) && got.source == RF_AWS_PROCESS);
    given(arena, "[default]\n" KEYS("FIRST"), "[default]\ncredential_process = x\n");
    CHECK_STR(load(arena), "FIRST");
    given(arena, "", "");
    CHECK_HAS(load(arena), "no AWS credentials; set AWS_ACCESS_KEY_ID");
}

// Loading settings makes no call.
TEST(a_container_needs_a_safe_address) {
    given(arena, "", "");
    setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1.example.invalid/keys", 1);
    CHECK_HAS(load(arena), "is not safe");
    setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1:81/keys", 1);
    CHECK(!load(arena) && got.source == RF_AWS_CONTAINER);
}

static const char * override(rf_arena *arena) {
    const char *source = NULL;
    CHECK_STR(load(arena), "K");
    return rf_aws_endpoint_override(arena, &got, "Secrets Manager", &source);
}

TEST(endpoint_overrides_have_an_order) {
    given(arena, "[default]\n" KEYS("K"), "[default]\nendpoint_url = profile\n");
    CHECK_STR(override(arena), "profile");
    given(arena, "[default]\n" KEYS("K"),
          "[default]\nendpoint_url = profile\nservices = s\n"
          "[services s]\nsecrets_manager =\n  endpoint_url = section\n");
    CHECK_STR(override(arena), "section");
    setenv("AWS_ENDPOINT_URL", "all", 1);
    CHECK_STR(override(arena), "all");
    setenv("AWS_ENDPOINT_URL_SECRETS_MANAGER", "own", 1);
    CHECK_STR(override(arena), "own");
    setenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "True", 1);
    CHECK(!override(arena));
    given(arena, "", "[default]\nservices = typo\n");
    CHECK_HAS(load(arena), "[services typo]");
}
