// The values of `format` that Kubernetes' API server checks.
#include "engine/cel/formats.h"

#include "refold/pattern.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEX "[0-9a-fA-F]"
#define UUID(version, variant)                                                                     \
    HEX "{8}-?" HEX "{4}-?" version HEX "{3}-?" variant HEX "{3}-?" HEX "{12}"
#define DATE "\\d{4}-\\d\\d-\\d\\d"
#define BYTE "\\s*(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)\\s*"
#define LABEL "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
#define HOST_LETTER "[0-9\\p{L}\\p{S}]"
#define HOST_LABEL HOST_LETTER "((" HOST_LETTER "|-){0,61}" HOST_LETTER ")?"
#define ATOMS "[^][\\x00-\\x20\\x7F()<>:;@\\\\,.\"]+(\\.[^][\\x00-\\x20\\x7F()<>:;@\\\\,.\"]+)*"
#define MAILBOX "(" ATOMS "|\"([^\"\\\\]|\\\\.)+\")@(" ATOMS "|\\[[^][]+\\])"
#define MAC(digits, separator, counts) HEX digits "(" separator HEX digits ")" counts
#define MACS(separator)                                                                            \
    MAC("{2}", separator, "{5}") "|" MAC("{2}", separator, "{7}") "|" MAC("{2}", separator, "{19}")

#define URL_ESCAPE "%(?:25|[89A-Fa-f]" HEX ")" // in a host
#define URL_HOST                                                                                   \
    "(\\[(?:[^\\]/? %]|" URL_ESCAPE ")*+\\]|"                                                      \
    "(?:[^/?:#@ %\\\\^`{|}\\[]|" URL_ESCAPE "|:(?=[^/?:]*:))*+)(?::([0-9]*))?"
#define URL_PATH "(?:[^%?]|%" HEX "{2})*+(?:\\?|$)"

const rf_value *rf_url_groups(rf_arena *arena, const char *text) {
    // Text such as mailto:a has no path, so anything may follow its scheme.
    static const char pattern[] =
        "^(?=[^\\x00-\\x1f\\x7f]*$)(?:([A-Za-z][A-Za-z0-9+.-]*):|(?=/|\\*$))"
        "(?:(?!/)|(?://(?:[^/? ]*@)?(" URL_HOST ")(?=[/?]|$)|(?!//)|^)" URL_PATH ")";
    rf_error unused; // text that takes too long to match is no URL
    return rf_pattern_groups(arena, pattern, text, &unused);
}

static bool is_url(const char *text) {
    RF_SCRATCH(scratch);
    return rf_count(rf_url_groups(&scratch, text));
}

static bool is_ipv4(const char *text) {
    struct in_addr address;
    return inet_pton(AF_INET, text, &address) == 1;
}

static bool is_ipv6(const char *text) {
    struct in6_addr address;
    return inet_pton(AF_INET6, text, &address) == 1;
}

static bool is_range(const char *text) {
    RF_SCRATCH(scratch);
    const char *slash = strchr(text, '/');
    const char *address = rf_strndup(&scratch, text, (size_t)(slash - text));
    long bits = strtol(slash + 1, NULL, 10);
    return is_ipv4(address) ? bits <= 32 : is_ipv6(address) && bits <= 128;
}

// The text starts with YYYY-MM-DD.
static bool has_real_date(const char *text) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    long year = strtol(text, NULL, 10), month = strtol(text + 5, NULL, 10);
    long day = strtol(text + 8, NULL, 10);
    bool leap = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] + leap;
}

static bool has_isbn_checksum(const char *text) {
    int count = 0, sum10 = 0, sum13 = 0;
    for (; *text; text++) {
        if (*text != 'X' && !isdigit((unsigned char)*text))
            continue;
        int digit = *text == 'X' ? 10 : *text - '0';
        sum13 += count % 2 ? 3 * digit : digit;
        sum10 += ++count * digit;
    }
    return count == 10 ? sum10 % 11 == 0 : sum13 % 10 == 0;
}

static bool has_luhn_checksum(const char *text) {
    int count = 0, sum = 0;
    for (const char *c = text + strlen(text); c-- > text;) {
        if (!isdigit((unsigned char)*c))
            continue;
        int digit = (*c - '0') * (count++ % 2 + 1);
        sum += digit / 10 + digit % 10;
    }
    return sum % 10 == 0;
}

#define ISBN10 "[- ]*(\\d[- ]*){9}[\\dX][- ]*"
#define ISBN13 "[- ]*(\\d[- ]*){13}"

typedef struct {
    const char *name;    // without hyphens
    const char *pattern; // of the whole text, or NULL
    bool (*then)(const char *text);
} text_format;

static const text_format formats[] = {
    {.name = "bsonobjectid", HEX "{24}"},
    {.name = "byte", "([A-Za-z0-9+/]{4})*+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?(?<=.)"},
    {.name = "cidr", "[^/]+/\\d{1,3}", is_range},
    {.name = "creditcard", "\\D*(\\d\\D*){13,16}", has_luhn_checksum},
    {.name = "date", DATE, has_real_date},
    {.name = "datetime",
     DATE "[Tt]([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d+)?([Zz]|[-+]\\d\\d:\\d\\d)",
     has_real_date},
    {.name = "duration",
     "[-+]?0|[-+]?((\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h))+|(?i:.*\\d\\s*(ns|us|µs|"
     "ms|s|m|h|hr|d|w|wk|(nano|micro|milli|sec|min|hour|day|week)[a-z]*)(?![a-z]).*)"},
    {.name = "email", "\\s*(" MAILBOX "|[^<>@]*<" MAILBOX ">)\\s*"},
    {.name = "hexcolor", "#?(" HEX "{3}){1,2}"},
    {.name = "hostname", "(?=.{1,255}$)(" HOST_LABEL "\\.)*" HOST_LABEL},
    {.name = "ipv4", NULL, is_ipv4},
    {.name = "ipv6", NULL, is_ipv6},
    {.name = "isbn", ISBN10 "|" ISBN13, has_isbn_checksum},
    {.name = "isbn10", ISBN10, has_isbn_checksum},
    {.name = "isbn13", ISBN13, has_isbn_checksum},
    {.name = "k8slongname", "(?=.{1,253}$)" LABEL "(\\." LABEL ")*"},
    {.name = "k8sshortname", "(?=.{1,63}$)" LABEL},
    {.name = "mac",
     MACS(":") "|" MACS("-") "|" MAC("{4}", "\\.", "{2,3}") "|" MAC("{4}", "\\.", "{9}")},
    {.name = "password"},
    {.name = "rgbcolor", "rgb\\(" BYTE "," BYTE "," BYTE "\\)"},
    {.name = "ssn", "\\d{3}[- ]\\d\\d[- ]\\d{4}"},
    {.name = "uri", NULL, is_url},
    {.name = "uuid", UUID(HEX, HEX)},
    {.name = "uuid3", UUID("3", HEX)},
    {.name = "uuid4", UUID("4", "[89abAB]")},
    {.name = "uuid5", UUID("5", "[89abAB]")},
    // The formats of numbers.
    {.name = "int32"},
    {.name = "int64"},
    {.name = "float"},
    {.name = "double"},
};

static const text_format *format_named(const char *name) {
    RF_SCRATCH(scratch);
    rf_buf plain = {.arena = &scratch};
    for (; name && *name; name++)
        if (*name != '-')
            rf_buf_char(&plain, *name);
    for (size_t i = 0; plain.size && i < RF_COUNT(formats); i++)
        if (rf_eq(formats[i].name, rf_buf_text(&plain)))
            return &formats[i];
    return NULL;
}

bool rf_is_format(const char *name) {
    return format_named(name) != NULL;
}

bool rf_fits_format(const char *name, const rf_value *value) {
    double number = rf_num(value);
    if (rf_is(value, RF_NUMBER))
        return rf_eq(name, "int32") ? number >= INT32_MIN && number <= INT32_MAX
                                    : !rf_eq(name, "float") || fabs(number) <= FLT_MAX;
    const text_format *format = rf_str(value) ? format_named(name) : NULL;
    if (!format)
        return true;
    RF_SCRATCH(scratch);
    rf_error unused; // text that takes too long to match doesn't fit
    bool matches =
        !format->pattern ||
        rf_count(rf_pattern_groups(&scratch, rf_format(&scratch, "(?s)^(?:%s)$", format->pattern),
                                   rf_str(value), &unused));
    return matches && (!format->then || format->then(rf_str(value)));
}
