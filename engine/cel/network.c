// Kubernetes's functions of IP addresses, CIDR blocks and URLs.
#include "engine/cel/functions.h"

#include "engine/cel/formats.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { V4_SIZE = 4, V6_SIZE = 16, STEPS_OF_A_URL = 50 };
enum { UNSPECIFIED, LOOPBACK, LINK_MULTICAST, LINK_UNICAST, GLOBAL_UNICAST };

static const cel_value *parse_ip(cel_run *run, const char *text) {
    static const char mapped[12] = {[10] = '\xFF', '\xFF'}; // ::ffff:1.2.3.4, which is refused
    char bytes[V6_SIZE];
    if (inet_pton(AF_INET, text, bytes) == 1)
        return rf_cel_text(run, CEL_IP, bytes, V4_SIZE);
    if (inet_pton(AF_INET6, text, bytes) == 1 && memcmp(bytes, mapped, sizeof mapped) != 0)
        return rf_cel_text(run, CEL_IP, bytes, V6_SIZE);
    return rf_cel_error(run, "expected an IP address");
}

static const cel_value *address(cel_run *run, cel_kind kind, rf_bytes bytes, cel_wide length) {
    cel_value *value = rf_cel_new(run, kind);
    value->text = bytes;
    value->whole = length;
    return value;
}

static const cel_value *parse_cidr(cel_run *run, const char *text) {
    size_t slash = strcspn(text, "/");
    const cel_value *ip = parse_ip(run, rf_strndup(run->arena, text, slash));
    const char *digits = text + slash + (text[slash] == '/');
    unsigned long length = strtoul(digits, NULL, 10);
    if (rf_cel_is_fault(ip) || length > ip->text.size * 8 ||
        !rf_eq(digits, rf_format(run->arena, "%lu", length)))
        return rf_cel_error(run, "expected a CIDR block such as 10.0.0.0/16");
    return address(run, CEL_CIDR, ip->text, length);
}

static const rf_value *url_groups(cel_run *run, const char *text) {
    rf_cel_spend(run, STEPS_OF_A_URL + strlen(text) / 10);
    return rf_url_groups(run->arena, text);
}

static bool has_valid_escapes(const char *text) {
    for (; (text = strchr(text, '%')); text++)
        if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
            return false;
    return true;
}

// url() asks more than isURL(): it splits a fragment off, and takes //a for a host.
static const cel_value *parse_url(cel_run *run, const char *text) {
    size_t size = strcspn(text, "#");
    const char *scheme = rf_starts(text, "//") ? "a:" : "";
    bool valid =
        rf_count(url_groups(run, text)) && has_valid_escapes(text + size) &&
        rf_count(url_groups(run, rf_format(run->arena, "%s%.*s", scheme, (int)size, text)));
    return valid ? rf_cel_text(run, CEL_URL, text, size) : rf_cel_error(run, "expected a URL");
}

static const cel_value *is_url(const cel_call *call) {
    return rf_cel_bool(rf_count(url_groups(call->run, call->a->text.data)));
}

// A value of the kind, from itself or from a string.
static const cel_value *parsed(cel_run *run, cel_kind kind, const cel_value *from) {
    const char *text = from->text.data;
    if (from->kind != CEL_STRING)
        return from;
    rf_cel_spend(run, from->text.size / 10);
    if (kind == CEL_URL)
        return parse_url(run, text);
    return kind == CEL_IP ? parse_ip(run, text) : parse_cidr(run, text);
}

static const cel_value *parse(const cel_call *call) {
    return parsed(call->run, (cel_kind)call->variant, call->a);
}

static const cel_value *can_parse(const cel_call *call) {
    return rf_cel_bool(!rf_cel_is_fault(parse(call)));
}

const char *rf_cel_address_text(rf_arena *arena, const cel_value *ip_or_cidr) {
    char *text = rf_alloc(arena, INET6_ADDRSTRLEN);
    inet_ntop(ip_or_cidr->text.size == V4_SIZE ? AF_INET : AF_INET6, ip_or_cidr->text.data, text,
              INET6_ADDRSTRLEN);
    const unsigned char *bytes = (const unsigned char *)ip_or_cidr->text.data;
    if (*text == ':' && strchr(text, '.')) // inet_ntop writes ::102:304 as ::1.2.3.4
        text =
            rf_format(arena, "::%x:%x", bytes[12] * 256U + bytes[13], bytes[14] * 256U + bytes[15]);
    return ip_or_cidr->kind == CEL_IP ? text
                                      : rf_format(arena, "%s/%d", text, (int)ip_or_cidr->whole);
}

static const cel_value *is_canonical(const cel_call *call) {
    const cel_value *ip = parsed(call->run, CEL_IP, call->a);
    return rf_cel_is_fault(ip)
               ? ip
               : rf_cel_bool(rf_eq(call->a->text.data, rf_cel_address_text(call->run->arena, ip)));
}

static rf_bytes masked_bytes(rf_arena *arena, rf_bytes bytes, cel_wide length) {
    unsigned char *copy = rf_memdup(arena, bytes.data, bytes.size);
    for (size_t bit = (size_t)length; bit < bytes.size * 8; bit++)
        copy[bit / 8] &= (unsigned char)~(0x80U >> bit % 8);
    return (rf_bytes){(const char *)copy, bytes.size};
}

static bool covers(cel_run *run, const cel_value *block, const cel_value *inner) {
    size_t size = block->text.size;
    return size == inner->text.size && (inner->kind == CEL_IP || inner->whole >= block->whole) &&
           memcmp(masked_bytes(run->arena, block->text, block->whole).data,
                  masked_bytes(run->arena, inner->text, block->whole).data, size) == 0;
}

static const cel_value *contains(const cel_call *call) {
    const cel_value *inner = parsed(call->run, (cel_kind)call->variant, call->b);
    return rf_cel_is_fault(inner) ? inner : rf_cel_bool(covers(call->run, call->a, inner));
}

static const cel_value *is_in_class(const cel_call *call) {
    // A global unicast address is one that is in none of these.
    static const struct {
        int class;
        const char *block;
    } blocks[] = {{UNSPECIFIED, "0.0.0.0/32"},      {UNSPECIFIED, "::/128"},
                  {LOOPBACK, "127.0.0.0/8"},        {LOOPBACK, "::1/128"},
                  {LINK_UNICAST, "169.254.0.0/16"}, {LINK_UNICAST, "fe80::/10"},
                  {LINK_MULTICAST, "224.0.0.0/24"}, {GLOBAL_UNICAST, "224.0.0.0/4"},
                  {GLOBAL_UNICAST, "ff00::/8"},     {GLOBAL_UNICAST, "255.255.255.255/32"}};
    const char *bytes = call->a->text.data;
    bool global = call->variant == GLOBAL_UNICAST;
    bool found = call->variant == LINK_MULTICAST && call->a->text.size == V6_SIZE &&
                 bytes[0] == '\xFF' && (bytes[1] & 0x0F) == 2;
    rf_cel_spend(call->run, RF_COUNT(blocks));
    for (size_t i = 0; i < RF_COUNT(blocks); i++)
        if (global || blocks[i].class == call->variant)
            found |= covers(call->run, parse_cidr(call->run, blocks[i].block), call->a);
    return rf_cel_bool(found != global);
}

static const cel_value *family(const cel_call *call) {
    return rf_cel_whole(call->run, CEL_INT, call->a->text.size == V4_SIZE ? 4 : 6);
}

static const cel_value *block_part(const cel_call *call) {
    const cel_value *block = call->a;
    if (call->variant == CEL_INT)
        return rf_cel_whole(call->run, CEL_INT, block->whole);
    if (call->variant == CEL_IP)
        return address(call->run, CEL_IP, block->text, 0);
    return address(call->run, CEL_CIDR, masked_bytes(call->run->arena, block->text, block->whole),
                   block->whole);
}

static const cel_value *url_part(const cel_call *call) {
    const rf_value *groups = url_groups(call->run, call->a->text.data);
    rf_bytes part = rf_bytes_of(rf_str(rf_item(groups, (size_t)call->variant)));
    if (call->variant == RF_URL_SCHEME)
        return rf_cel_string(call->run, rf_lower(call->run->arena, part.data));
    size_t brackets = call->variant == RF_URL_HOSTNAME && *part.data == '[';
    const char *text =
        rf_url_decode(call->run->arena,
                      rf_strndup(call->run->arena, part.data + brackets, part.size - 2 * brackets));
    // An escape may stand for bytes that aren't UTF-8.
    return rf_cel_to_string(call->run, rf_cel_text(call->run, CEL_BYTES, text, strlen(text)));
}

const cel_function rf_cel_network_functions[] = {
    {"ip", "s:p", parse, CEL_IP},
    {"cidr", "s:c", parse, CEL_CIDR},
    {"url", "s:r", parse, CEL_URL},
    {"isIP", "s:b", can_parse, CEL_IP},
    {"isCIDR", "s:b", can_parse, CEL_CIDR},
    {"isURL", "s:b", is_url, 0},
    {"ip.isCanonical", "s:b", is_canonical, 0},
    {"family", ".p:i", family, 0},
    {"isUnspecified", ".p:b", is_in_class, UNSPECIFIED},
    {"isLoopback", ".p:b", is_in_class, LOOPBACK},
    {"isLinkLocalMulticast", ".p:b", is_in_class, LINK_MULTICAST},
    {"isLinkLocalUnicast", ".p:b", is_in_class, LINK_UNICAST},
    {"isGlobalUnicast", ".p:b", is_in_class, GLOBAL_UNICAST},
    {"containsIP", ".cs:b .cp:b", contains, CEL_IP},
    {"containsCIDR", ".cs:b .cc:b", contains, CEL_CIDR},
    {"ip", ".c:p", block_part, CEL_IP},
    {"masked", ".c:c", block_part, CEL_CIDR},
    {"prefixLength", ".c:i", block_part, CEL_INT},
    {"getScheme", ".r:s", url_part, RF_URL_SCHEME},
    {"getHost", ".r:s", url_part, RF_URL_HOST},
    {"getHostname", ".r:s", url_part, RF_URL_HOSTNAME},
    {"getPort", ".r:s", url_part, RF_URL_PORT},
    {0},
};
