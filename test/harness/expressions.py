"""Random CEL expressions with correct types, over the fields of e2e/cel_verdicts.yaml."""

import re

# The forms of each type. <NAME> stands for an expression of that type, and the forms without one
# end the recursion.
FORMS = {
    "bool": """
        true ; false ; self.yes_ ; has(self.unset) ; has(self.tags.team) ; !(<bool>)
        (<bool> && <bool>) ; (<bool> || <bool>) ; (<int> < <int>) ; (<int> == <int>)
        (<uint> >= <uint>) ; (<double> <= <double>) ; (<double> == <double>) ; (<int> < <double>)
        (<uint> > <int>) ; (<string> < <string>) ; (<string> == <string>) ; (<int> in <ints>)
        (<string> in <words>) ; (<string> in self.tags) ; (<ints> == <ints>) ; (<time> < <time>)
        (<span> > <span>) ; <string>.contains(<string>) ; <string>.startsWith(<string>)
        <string>.endsWith(<string>) ; <string>.matches(<pattern>) ; <ints>.all(i, i > <int>)
        <ints>.exists(i, 6 / i == <int>) ; <words>.exists_one(w, w == <string>)
        <ints>.isSorted() ; <words>.isSorted() ; sets.contains(<ints>, <ints>)
        sets.intersects(<words>, <words>) ; sets.equivalent(<ints>, <ints>) ; <maybe>.hasValue()
        isQuantity(<amount>) ; <quantity>.isInteger() ; <quantity>.isLessThan(<quantity>)
        isIP(<address>) ; isCIDR(<block>) ; ip.isCanonical(<address>) ; <ip>.isLoopback()
        <ip>.isGlobalUnicast() ; <ip>.isLinkLocalUnicast() ; <ip>.isLinkLocalMulticast()
        <ip>.isUnspecified() ; <cidr>.containsIP(<ip>) ; <cidr>.containsCIDR(<cidr>)
        isURL(<link>) ; isSemver(<release>) ; isSemver(<release>, true) ; (<semver> == <semver>)
        <semver>.isGreaterThan(<semver>) ; <format>.validate(<name>).hasValue()
        <format>.validate(<string>).hasValue() ; format.uri().validate(<link>).hasValue()
        format.datetime().validate(<moment>).hasValue()
    """,
    "int": """
        0 ; 1 ; 2 ; (-1) ; 7 ; self.n ; self.zero ; 9223372036854775807 ; (-9223372036854775807)
        (<int> + <int>) ; (<int> - <int>) ; (<int> * <int>) ; (<int> / <int>) ; (<int> % <int>)
        (-(<int>)) ; (<bool> ? <int> : <int>) ; int(<double>) ; int(<uint>) ; int(<numeral>)
        int(<time>) ; size(<string>) ; size(<ints>) ; size(bytes(<string>)) ; <ints>[<int>]
        <ints>.sum() ; <ints>.min() ; <ints>.max() ; <ints>.indexOf(<int>)
        <words>.lastIndexOf(<string>) ; <string>.indexOf(<string>) ; <string>.lastIndexOf(<string>)
        <string>.indexOf(<string>, <int>) ; <string>.lastIndexOf(<string>, <int>)
        <maybe>.orValue(<int>) ; <maybe>.value() ; <time>.getFullYear() ; <time>.getDayOfYear()
        <time>.getDayOfWeek(<zone>) ; <time>.getHours(<zone>) ; <time>.getDate()
        <time>.getMilliseconds() ; <span>.getMinutes() ; <span>.getMilliseconds()
        <quantity>.asInteger() ; <quantity>.compareTo(<quantity>) ; <ip>.family()
        <cidr>.prefixLength() ; <semver>.major() ; <semver>.patch() ; <semver>.compareTo(<semver>)
    """,
    "uint": """
        0u ; 1u ; 5u ; 18446744073709551615u ; (<uint> + <uint>) ; (<uint> - <uint>)
        (<uint> * <uint>) ; (<uint> / <uint>) ; (<uint> % <uint>) ; uint(<int>) ; uint(<double>)
        uint(<numeral>)
    """,
    "double": """
        0.0 ; 0.1 ; (-2.5) ; 1234567.125 ; 1e21 ; 1e-7 ; 1e308 ; self.x ; (<double> + <double>)
        (<double> - <double>) ; (<double> * <double>) ; (<double> / <double>) ; (-(<double>))
        double(<int>) ; double(<uint>) ; double(<numeral>) ; [<double>, <double>].sum()
    """,
    "string": """
        '' ; 'a' ; 'l' ; ', ' ; ' Ab c ' ; 'ö' ; 'aaa' ; self.s ; self.inner.a ; self.unset
        (<string> + <string>) ; (<bool> ? <string> : <string>) ; string(<int>) ; string(<double>)
        <string>.charAt(<int>) ; <string>.substring(<int>) ; <string>.substring(<int>, <int>)
        <string>.lowerAscii() ; <string>.upperAscii() ; <string>.trim() ; <words>[<int>]
        <string>.replace(<string>, <string>) ; <string>.replace(<string>, <string>, <int>)
        <words>.join('|') ; <words>.max() ; <string>.find(<pattern>) ; '%.2f'.format([<double>])
        '%d %s'.format([<int>, <double>]) ; '%s'.format([<ints>]) ; '%s'.format([<words>])
        string(<ip>) ; string(<cidr>) ; url(<link>).getScheme() ; url(<link>).getHost()
        url(<link>).getHostname() ; url(<link>).getPort()
    """,
    "ints": """
        self.ints ; self.none ; [1, 2] ; [<int>] ; [<int>, <int>, <int>] ; (<ints> + <ints>)
        <ints>.map(i, i * <int>) ; <ints>.filter(i, i != <int>) ; <words>.map(w, size(w))
        <ints>.transformList(k, i, k + i)
    """,
    "words": """
        self.words ; ['b', ''] ; [<string>, <string>] ; <string>.split(<string>)
        <string>.split(<string>, <int>) ; <string>.findAll(<pattern>)
        <string>.findAll(<pattern>, <int>) ; <words>.filter(w, w < <string>)
    """,
    "maybe": """
        self.?n ; self.ints[?5] ; optional.of(<int>) ; optional.ofNonZeroValue(<int>)
        <ints>[?<int>] ; <maybe>.or(<maybe>) ; <maybe>.optMap(i, i + <int>)
    """,
    "time": """
        self.day ; self.time ; timestamp(<moment>) ; (<time> + <span>) ; (<time> - <span>)
    """,
    "span": """
        self.span ; self.days ; duration(<period>) ; (<span> + <span>) ; (<span> - <span>)
        (<time> - <time>)
    """,
    "quantity": """
        quantity('2Gi') ; quantity(<amount>) ; quantity(<amount>).add(<quantity>)
        quantity(<amount>).sub(<int>)
    """,
    "ip": "ip('10.0.0.1') ; ip(<address>) ; <cidr>.ip()",
    "cidr": "cidr('10.0.0.0/8') ; cidr(<block>) ; <cidr>.masked()",
    "semver": "semver('1.0.0') ; semver(<release>) ; semver(<release>, true)",
    "zone": "'UTC' ; '+05:30' ; '-08:00' ; '-00:30'",
    "pattern": "'l+' ; '^a' ; '[a-z]*' ; '.' ; '(?i)AB|c' ; ' $' ; 'ö|é'",
    "format": """
        format.dns1123Label() ; format.dns1123LabelPrefix() ; format.dns1123Subdomain()
        format.dns1123SubdomainPrefix() ; format.dns1035Label() ; format.dns1035LabelPrefix()
        format.qualifiedName() ; format.labelValue() ; format.uuid() ; format.byte() ; format.date()
    """,
}

# Text for the parsers: one choice from each group, in order. _ stands for nothing.
TEXTS = {
    "numeral": ["_ _ - +", "0 12 007 9223372036854775808 0x1F", "_ _ _ .5 . e3 e"],
    "amount": ["_ _ - +", "0 1 15 1000 1.5 0.001 .5 2.", "_ m k M Ki Gi n e3 E-2 K i"],
    "period": ["_ _ - +", "1h 1.5h 0 90m .5s 1d", "_ _ 30s 1ms 7ns 5"],
    "moment": [
        "2024-02-29 1969-12-31 2023-02-29 1900-01-01",
        "T00:00:00 T23:59:59 T12:30:45 T24:00:00",
        "_ .5 .123456789",
        "Z Z +01:00 -05:30 _",
    ],
    "address": [
        "10.0.0. 127.0.0. 169.254.0. 224.0.0. 0.0.0. :: fe80:: ff02:: 2001:DB8::",
        "0 1 01 256",
    ],
    "block": ["10.0.0. 10.1.2. 0.0.0. :: 2001:db8::", "0 1", "/0 /8 /08 /24 /32 /33 /128 _"],
    "link": [
        "https:// https:// HTTP:// a: // / _",
        "_ _ u:p@",
        "example.org A.b [::1] _ a%20b",
        "_ _ :80 : :x",
        "_ / /a?b=c /%zz #f /a#f ?q",
    ],
    "release": [
        "_ _ _ v",
        "1.0.0 1.10.2 1.9.0 01.0.0 1.2 1",
        "_ _ -a -a.1 -2 -10 -01 -",
        "_ _ +b +",
    ],
    "name": ["a a1 1 A - a.b a.io/ aGk= 2024-02-29 _", "_ _ b - . B_c"],
}

SHOWN = ["bool"] * 4 + ["int"] * 4 + ["string"] * 4 + ["uint", "double", "time", "span"]


def random_expression(random, kind=None, depth=3):
    """Without a kind, its value is one that string() takes."""
    kind = kind or random.choice(SHOWN)
    if kind in TEXTS:
        parts = [random.choice(group.split()) for group in TEXTS[kind]]
        return "'" + "".join(part for part in parts if part != "_") + "'"
    forms = re.split(r" ; |\n\s*", FORMS[kind].strip())
    hole = re.compile(r"<(\w+)>")
    last = [form for form in forms if all(name in TEXTS for name in hole.findall(form))]
    form = random.choice(forms if random.random() < depth / 3 else last)
    return hole.sub(lambda found: random_expression(random, found[1], depth - 1), form)
