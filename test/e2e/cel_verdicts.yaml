# What kube-apiserver 1.34 says of CEL rules. test_cel.py checks refold against this table, and with
# REFOLD_FULL it checks the table against a real server.

# The properties of `spec`, and their values, for `expressions`.
fields:
  "n": [{type: integer}, 3]
  zero: [{type: integer}, 0]
  x: [{type: number}, 2]
  yes_: [{type: boolean}, true]
  s: [&text {type: string, maxLength: 40}, "héllo, wörld"]
  unset: [*text, null]
  a-b: [*text, dash]
  a.b: [*text, dot]
  a/b: [*text, slash]
  a__b: [*text, under]
  namespace: [*text, reserved]
  either: [{x-kubernetes-int-or-string: true}, 50%]
  day: [{type: string, format: date}, "2024-02-29"]
  time: [{type: string, format: date-time}, "2024-02-29T12:30:45.5+01:00"]
  span: [{type: string, format: duration}, 1h30m]
  days: [{type: string, format: duration}, 2 days]
  blob: [{type: string, format: byte, maxLength: 40}, aGk=]
  ints: [&ints {type: array, maxItems: 9, items: {type: integer}}, [3, 1, 2]]
  none: [*ints, []]
  set: [{<<: *ints, x-kubernetes-list-type: set}, [1, 2]]
  words: [{type: array, maxItems: 9, items: *text}, [a, b, a]]
  tags: [{type: object, maxProperties: 9, additionalProperties: *text}, {team: core, a-b: c}]
  inner: [{type: object, properties: {a: *text, b: *text}}, {a: one}]

# Rules on `spec`, one a line, by their verdict.
expressions:
  passes: |
    self.n + 1 == 4 && self.n * 2 - 1 == 5 && -self.n == -3 && --self.n == 3
    self.n / 2 == 1 && -7 / 2 == -3 && -7 % 2 == -1 && 1 - -1 == 2 && 3 -1 == 2
    self.x / 4.0 == .5 && type(self.x) == double && type(self.n) == int
    self.n > 2.5 && self.x < 3 && 1u < 2 && dyn(self.x) == 2
    1.0 / 0.0 > 1e308 && 0x1F == 31 && -9223372036854775808 < 0
    18446744073709551615u / 2u == 9223372036854775807u
    !!self.yes_ && !(self.n < 3) && false < true
    self.n > 5 ? false : self.n > 1 ? true : false
    self.unset == 'a' || true
    !(self.unset == 'a' && false)
    self.n > 0 ? true : 1 / self.zero == 1
    has(self.n) && !has(self.unset) && has(self.inner.a) && !has(self.inner.b)
    has(self.tags.team) && !has(self.tags.other) && self.tags['a-b'] == 'c' && 'team' in self.tags
    self.a__dash__b == 'dash' && self.a__dot__b == 'dot' && self.a__slash__b == 'slash'
    self.a__underscores__b == 'under' && self.__namespace__ == self.namespace
    type(self.either) == string ? self.either.endsWith('%') : self.either > 0
    self.either != 50
    self.ints.all(i, i > 0) && self.ints.exists(i, i == 2) && self.ints.exists_one(i, i > 2)
    self.none.all(i, false) && !self.none.exists(i, true) && !self.words.exists_one(w, w == 'a')
    self.ints.map(i, i * 2) == [6, 2, 4] && self.ints.filter(i, i < 3) == [1, 2]
    self.ints.map(i, i > 1, i + 1) == [4, 3] && self.tags.all(k, self.tags[k] != '')
    [0, 1].exists(i, 1 / i == 1) && ![0, 2].all(i, 2 / i == 2)
    self.ints.all(i, v, self.ints[i] == v) && self.tags.exists(k, v, k == 'team' && v == 'core')
    self.ints.transformList(i, v, i + v) == [3, 2, 4] && self.ints.existsOne(i, v, i == v && v > 1)
    self.tags.transformMap(k, v, k == 'team', size(v)) == {'team': 4}
    self.ints.all(self, self > 0) && self.words.all(ip, ip.size() == 1)
    2 in self.ints && !(5 in self.ints) && self.ints + [4,] == [3, 1, 2, 4] && self.ints != [1, 2, 3]
    self.set == [2, 1] && size(self.set + [2, 3]) == 3
    {'a': 1, 'b': 2} == {'b': 2, 'a': 1} && {1: 'a'}[1] == 'a' && {'a': [1]} != {'a': [2]}
    size(self.s) == 12 && size(bytes(self.s)) == 14 && self.tags.size() == 2
    self.s.startsWith('hé') && self.s.endsWith('ld') && self.s.contains(', ') && 'a' < 'ab'
    '\u00e9\x41\101\n' == "éAA\n" && r'\d' == '\\d' && '''a'b''' == "a'b" && size(b'\xff') == 1
    self.s.charAt(1) == 'é' && self.s.charAt(12) == '' && self.s.substring(7) == 'wörld'
    self.s.substring(1, 3) == 'él' && self.s.indexOf('l') == 2 && self.s.indexOf('l', 4) == 10
    self.s.lastIndexOf('l') == 10 && self.s.lastIndexOf('l', 4) == 3 && self.s.indexOf('z') == -1
    self.s.upperAscii() == 'HéLLO, WöRLD' && 'AÉ'.lowerAscii() == 'aÉ' && ' \ta b\u00a0'.trim() == 'a b'
    'aaa'.replace('a', 'bc', 2) == 'bcbca' && 'ab'.replace('', '-') == '-a-b-'
    'a,b,'.split(',') == ['a', 'b', ''] && 'a,b,c'.split(',', 2) == ['a', 'b,c']
    'aé'.split('') == ['a', 'é'] && ''.split(',') == [''] && size('a'.split(',', 0)) == 0
    self.words.join('-') == 'a-b-a' && self.words.join() == 'aba'
    '%s has %d, %.2f%%'.format(['a', self.n, self.x]) == 'a has 3, 2.00%'
    self.s.matches('^h.llo') && !matches(self.s, '^llo') && self.s.find('w.r') == 'wör'
    'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'aaa'.findAll('^a') == ['a']
    'a1b2'.findAll('[0-9]', 1) == ['1'] && 'baac'.findAll('a*') == ['', 'aa', ''] && 'a'.find('b') == ''
    int('-12') == -12 && int(2.9) == 2 && int(-2.9) == -2 && uint(self.n) == 3u && double('1.5') == 1.5
    string(self.n) == '3' && string(self.x) == '2' && string(0.25) == '0.25' && string(true) == 'true'
    string(1000000.0) == '1e+06' && string(123456.5) == '123456.5' && string(0.00001) == '1e-05'
    bool('true') && !bool('0') && string(self.blob) == 'hi' && self.blob == b'hi'
    self.ints.min() == 1 && self.ints.max() == 3 && self.ints.sum() == 6 && self.none.sum() == 0
    !self.ints.isSorted() && [1, 1, 2].isSorted() && [0.5, 1.0].sum() == 1.5
    self.words.indexOf('a') == 0 && self.words.lastIndexOf('a') == 2 && self.ints.indexOf(9) == -1
    sets.contains(self.ints, [1, 2]) && !sets.contains([1], self.ints) && sets.equivalent(self.words, ['b', 'a'])
    sets.intersects(self.ints, [9, 1]) && !sets.intersects(self.ints, self.none)
    self.?unset.orValue('x') == 'x' && self.?n.value() == 3 && !self.?inner.b.hasValue()
    self.tags[?'team'].value() == 'core' && !self.ints[?7].hasValue() && !optional.none().hasValue()
    self.?unset.or(self.inner.?a).value() == 'one' && self.?n.orValue(1 / self.zero) == 3
    self.?n.optMap(n, n + 1).value() == 4 && !self.?inner.optFlatMap(i, i.?b).hasValue()
    [?self.?unset, ?self.inner.?a] == ['one'] && size({?'k': self.?unset}) == 0
    !optional.ofNonZeroValue(self.zero).hasValue() && optional.ofNonZeroValue('a').hasValue()
    self.span == duration('90m') && self.span.getMinutes() == 90 && self.days == duration('48h')
    string(duration('-1.5s')) == '-1.5s' && duration('1h') + duration('1ns') > duration('60m')
    self.time - self.day == duration('11h30m45.5s') && string(self.time - duration('0.5s')) != ''
    self.day.getFullYear() == 2024 && self.day.getMonth() == 1 && self.day.getDate() == 29
    self.day.getDayOfMonth() == 28 && self.day.getDayOfWeek() == 4 && self.day.getDayOfYear() == 59
    self.time.getHours() == 11 && self.time.getMilliseconds() == 500 && int(self.day) == 1709164800
    string(self.day + duration('24h')) == '2024-03-01T00:00:00Z' && self.day < timestamp('2025-01-01T00:00:00Z')
    quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').isLessThan(quantity('1'))
    quantity('1.5Ki') == quantity('1536') && quantity('2e3').compareTo(quantity('2k')) == 0
    quantity('1k').add(5).sub(quantity('2')).asInteger() == 1003 && !quantity('1500m').isInteger()
    quantity('250m').asApproximateFloat() == 0.25 && sign(quantity('-1')) == -1
    isQuantity('1E') && !isQuantity('1K') && !isQuantity('1 Gi') && !isQuantity('1GB') && !isQuantity('')
    isIP('10.0.0.1') && isIP('::1') && !isIP('10.0.0.01') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0')
    ip('::1').family() == 6 && ip('127.0.0.2').isLoopback() && ip('0.0.0.0').isUnspecified()
    ip('10.0.0.1').isGlobalUnicast() && !ip('224.1.0.1').isGlobalUnicast() && ip('fe80::1').isLinkLocalUnicast()
    ip('ff02::1').isLinkLocalMulticast() && ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1')
    isCIDR('10.0.0.0/8') && isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0') && !isCIDR('10.0.0.0/33')
    cidr('10.0.0.0/9').containsIP('10.127.0.1') && !cidr('10.0.0.0/9').containsIP(ip('10.128.0.1'))
    cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR('10.0.0.0/8')
    string(cidr('10.1.2.3/12').masked()) == '10.0.0.0/12' && cidr('10.1.2.3/12').ip() == ip('10.1.2.3')
    cidr('2001:db8::/32').prefixLength() == 32
    isURL('https://example.org/a?b=c') && isURL('/path') && isURL('s3://a') && isURL('mailto:a@b')
    !isURL('example.org') && !isURL('') && !isURL('https://a b/') && !isURL('https://a:b/') && !isURL('/%zz')
    url('HTTPS://u:p@example.org:8443/a').getScheme() == 'https' && url('/a').getHost() == ''
    url('https://[::1]:80/').getHostname() == '::1' && url('https://[::1]:80/').getHost() == '[::1]:80'
    url('https://example.org:8443').getPort() == '8443' && url('https://example.org').getPort() == ''
    self.n == 3 // a comment
    isURL('*') && url('//a/b').getHost() == 'a' && url('http://a:1:2/').getHostname() == 'a:1'
    url('a:b/%zz').getScheme() == 'a' && url('//a#b').getHost() == 'a' && isURL('//a:b') && isURL('/?#%')
    url('http://%C3%A9').getHost() == 'é' && url('http://[fe80::1%25a]:1').getHostname() == 'fe80::1%a'
    format.uri().validate('https://a%20b').hasValue() && format.uri().validate('https://a:b').hasValue()
    self.s.indexOf('', 99) == 99 && self.s.lastIndexOf('', -1) == -1 && self.s.lastIndexOf('') == 12
    string(ip('::1.2.3.4')) == '::102:304' && ip.isCanonical('::2:3')
    isQuantity('Ki') && isQuantity('.') && !isQuantity('1e') && isQuantity('12345678901234567890')
    !quantity('1000m').isInteger() && !quantity('1.5Gi').sub(3).isInteger() && quantity('1.5k').isInteger()
    quantity('100Ei') == quantity('9223372036854775807')
    string(self.time + duration('1s')) == '2024-02-29T12:30:46.5+01:00'
    duration('1μs') == duration('1us') && string(duration('2000000h1ns')) == '7200000000s'
    self.time.getHours('UTC') == 11 && self.time.getMinutes('+05:30') == 0 && self.day.getDate('-01:00') == 28
    '%.2f %f %f'.format([-1234567.891, -0.0, 1.0 / 0.0]) == '-1,234,567.89 0.000000 ∞'
    '%s %s %s'.format([self.ints, self.words, self.tags]) == '[3, 1, 2] ["a", "b", "a"] {"a-b":"c", "team":"core"}'
    '%s %s %s'.format([[self.x], [self.span], [self.blob]]) == '[2.000000] [duration("5400s")] [b"hi"]'
    double('1_0') == 10.0 && [1.5, 0.0 / 0.0].max() == 1.5 && optional.ofNonZeroValue(self.none).hasValue()
    isSemver('1.2.3-a.1+b.01') && !isSemver('v1.2.3') && !isSemver('1.2') && !isSemver('1.0.0-01') && !isSemver('1.0.0+')
    semver('v01.2', true) == semver('1.2.0+b') && isSemver('1.0.-a', true) && !isSemver('1.0-a', true)
    semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2 && semver('1.2.3').patch() == 3
    semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('1.0.0-a').isLessThan(semver('1.0.0'))
    semver('1.0.0-10').compareTo(semver('1.0.0-2')) == 1 && semver('1.0.0-9').isLessThan(semver('1.0.0-a'))
    semver('1.0.0-a').compareTo(semver('1.0.0-a.1')) == -1
    !format.dns1123Label().validate('1a').hasValue() && format.dns1035Label().validate('1a').hasValue()
    format.dns1123Label().validate('a-').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue()
    !format.dns1123Subdomain().validate('a.b').hasValue() && size(format.uuid().validate('a').value()) == 1
    !format.qualifiedName().validate('a.io/B_c').hasValue() && format.qualifiedName().validate('a/').hasValue()
    !format.labelValue().validate('').hasValue() && format.labelValue().validate('a/b').hasValue()
    format.named('date').value().validate('2023-02-29').hasValue() && !format.named('named').hasValue()
  fails: |
    self.n > 3
    self.ints == [1, 2, 3]
    self.ints.all(i, i > 1)
    self.unset != 'a'
    !(self.unset == 'a' && true)
    self.tags['other'] != 'a'
    self.ints[3] != 0
    self.ints[-1] != 0
    self.n / self.zero != 7
    self.n % self.zero != 7
    9223372036854775807 + self.n != 0
    -9223372036854775808 / (2 - self.n) != 0
    4611686018427387904 * self.n != 0
    1u - uint(self.n) != 0u
    18446744073709551615u * uint(self.n) != 0u
    uint(-self.n) != 0u
    int(self.x * 1e19) != 0
    int(self.s) != 0
    double(self.s) != 7.0
    self.either > 0
    [0, 1].exists_one(i, 1 / i == 1)
    size([0, 1].map(i, 1 / i)) == 2
    self.s.substring(13) != 'a'
    self.s.substring(3, 2) != 'a'
    self.none.min() != 7
    self.?unset.value() != 'a'
    duration(self.s) != duration('1s')
    self.day + duration('2000000h') - timestamp('1900-01-01T00:00:00Z') != duration('1s')
    quantity(self.s).isInteger() || false
    ip(self.s).family() != 5
    url(self.s).getScheme() != 'a'
    url('//a:b').getScheme() != 'a'
    url('/?#%').getScheme() != 'a'
    semver(self.s).major() != 7
    double(self.yes_ ? '0x10' : '1') != 7.0
    timestamp(self.yes_ ? '2024-01-02T03:04:60Z' : '') != self.day
  invalid: |
    self.missing == 1
    has(self.inner.missing)
    self.ints.all(i, j > 0)
    n > 0
    self.n
    self.n == '3'
    self.n == 3.0
    self.n + self.x > 0
    self.x % 2.0 == 0.0
    self.n && true
    self.n.size() > 0
    self.n.all(i, true)
    self.ints['a'] == 1
    self.inner['a'] == 'one'
    'a' in self.ints
    self.day == '2024-02-29'
    (self.yes_ ? 1 : 'a') == 1
    self.s.startswith('h')
    self.s.matches('(')
    self.s.matches('\d')
    self.span > duration('1 day')
    true || int('1.5') == 1
    true || uint(int('-1')) == 1u
    has(self)
    self.n = 3
    (self.n > 0
    self.s == 'a
    self.n > 9223372036854775808

# `schema` is that of spec.v. A step is [old, new, verdict], where an old of null is a creation. The
# verdict is null, or the field and the message of the refusal.
stories:
  immutable:
    schema: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
    steps: [[null, a, null], [a, a, null], [a, b, [spec.v, is fixed]]]
  set later:
    schema:
      type: object
      properties:
        a: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: may only grow}]}
        b: {type: integer}
      x-kubernetes-validations:
        - {rule: "!has(oldSelf.b) || has(self.b)", message: must stay, fieldPath: .b}
    steps:
      - [{b: 1}, {a: 1, b: 2}, null]
      - [{a: 2}, {b: 1}, null]
      - [{a: 2}, {a: 1}, [spec.v.a, may only grow]]
      - [{b: 1}, {a: 1}, [spec.v.b, must stay]]
  list with keys:
    schema:
      type: array
      maxItems: 9
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        required: [name]
        properties:
          name: *text
          size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: shrank}]}
    steps:
      - [&two [{name: a, size: 1}, {name: b, size: 5}], [{name: b, size: 5}, {name: a, size: 2}], null]
      - [*two, [{name: c, size: 0}], null]
      - [*two, [{name: b, size: 4}], ["spec.v[0].size", shrank]]
  list without keys:
    schema: {type: array, maxItems: 9, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
  optional old:
    schema:
      type: integer
      x-kubernetes-validations:
        - {rule: "self < 10 || oldSelf.hasValue()", optionalOldSelf: true, message: must start small}
    steps: [[null, 10, [spec.v, must start small]], [1, 10, null]]
  optional old that is unused:
    schema: {type: integer, x-kubernetes-validations: [{rule: self < 10, optionalOldSelf: true}]}
  messages:
    schema:
      type: object
      properties: {a: *text, b.c: {type: integer, default: 1}}
      x-kubernetes-validations:
        - {rule: self.b__dot__c > 1, messageExpression: "self.a + ' is small'", message: too small, fieldPath: "['b.c']"}
    steps: [[null, {a: it}, [b.c, it is small]], [null, {}, [b.c, too small]], [null, {b.c: 2}, null]]
  message that is no text:
    schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: self}]}
  path to no field:
    schema: {type: object, properties: {a: *text}, x-kubernetes-validations: [{rule: "true", fieldPath: .b}]}
  rule in an alternative:
    schema: {type: integer, anyOf: [{x-kubernetes-validations: [{rule: self > 1}]}]}
  values of a map:
    schema:
      type: object
      maxProperties: 9
      additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
    steps: [[{a: 1}, {a: 1, b: 2}, null], [{a: 1}, {a: 2}, [spec.v, is fixed]]]

# Stories in which the old value is stored first, and the schema gains its rules afterwards.
ratcheting:
  fields:
    schema:
      type: object
      properties:
        a: &even {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0, message: is odd}]}
        b: {type: integer, maximum: 5}
        c: {type: object, required: [d], properties: {d: {type: integer}, e: {type: integer}}}
    steps:
      - [{a: 1}, {a: 3}, [spec.v.a, is odd]]
      - [{a: 1}, {a: 1}, null]
      - [{a: 1, b: 9}, {a: 1, b: 2}, null]
      - [{a: 1, b: 9}, {a: 2, b: 9}, null]
      - [{b: 9}, {b: 8}, [spec.v.b]]
      - [{b: 1}, {a: 1, b: 1}, [spec.v.a, is odd]]
      - [{c: {e: 1}}, {b: 1, c: {e: 1}}, null]
      - [{c: {e: 1}}, {c: {e: 2}}, [spec.v.c.d]]
  objects:
    schema:
      type: object
      properties:
        a: {type: object, properties: {p: *even, q: {type: integer}}, x-kubernetes-validations: [{rule: self.q > 5, message: is small}]}
        b: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf, message: must grow}]}
        c: {type: integer}
    steps:
      - [{a: {q: 1}}, {a: {p: 2, q: 1}}, [spec.v.a, is small]]
      - [{a: {q: 1}}, {a: {q: 1}, c: 1}, null]
      - [{a: {p: 2}}, {a: {p: 2}, c: 1}, [spec.v.a]]
      - [{b: 1}, {b: 1, c: 1}, [spec.v.b, must grow]]
  lists:
    schema:
      type: object
      properties:
        plain: {type: array, maxItems: 9, items: *even}
        keyed:
          type: array
          maxItems: 9
          x-kubernetes-list-type: map
          x-kubernetes-list-map-keys: [name]
          items: {type: object, properties: {name: {type: string, default: a}, size: *even}}
    steps:
      - [{plain: [1]}, {plain: [1, 2]}, ["spec.v.plain[0]", is odd]]
      - [{plain: [1]}, {plain: [1], keyed: []}, null]
      - [{keyed: [{size: 1}]}, {keyed: [{name: b}, {size: 1}]}, null]
      - [{keyed: [{size: 1}]}, {keyed: [{name: b, size: 1}]}, ["spec.v.keyed[0].size", is odd]]
