// Random expressions: mostly well typed, with now and then a wrong type, a wrong count or a damaged character.
const quote = (text) => `'${text.replaceAll("'", "''")}'`;
const texts = (list) => list.split("|").map(quote);
const documents = (list) => list.split("|").map((text) => `json(${quote(text)})`);

const literals = {
  string: texts(
    "|a|A|b|ab|Hello World| pad |a,b;;c|a/b|it's|é|École|ß|日本|12|-3|1.5|true|x-1|_x|a b+c%20|[x]|{0}|Key",
  ),
  int: ["0", "1", "2", "3", "-1", "7", "16", "255", "-42", "1000", "2147483647", "2147483648", "9223372036854775807"],
  bool: ["true()", "false()"],
  float: documents("1.5|-0.25|2.0|2.5|1234.5678|1e21|0.00001|1e15"),
  null: ["null()"],
  array: documents('[]|[1,2,3]|[3,1,1]|["a","B","a"]|[[1],[2,3]]|[null,true,1.5]|[{"a":1},{"A":1}]|[1.0,2]|["x",1]'),
  object: documents(
    '{}|{"a":1}|{"a":1,"B":2}|{"A":"x","c":{"x":1}}|{"a":null,"c":{"X":2,"y":[1]}}|{"Key":[1],"b":true}|{"a":1.5,"b":"s"}',
  ),
  pattern: texts(
    "{0}|{0}-{1}|{1}{0}|{{{0}}}|{0,6}|{0,-4}.|{0:D3}|{0:x}|{0:X4}|{0:N2}|{0:N}|{0:F0}|{0:E2}|{0:G3}|{0:P1}|{0:C}|{0:000}|{0:#,##0.00}|{0:0.0#}|{0:#.#}|{0:0;(0);z}|{0:0.0e+0}|{0:0,}|{0:a0b}|{0:00%}|{2}|{|plain",
  ),
  date: texts(
    "2024-01-31T10:20:30Z|20240229T235959Z|2023-12-31|2024-03-10 01:02:03Z|2024-06-15T12:00:00+02:00|2023-12-31T23:59:59.1234567Z|1/2/2024 3:04:05 PM|1969-07-20T20:17Z|Wed, 06 Mar 2024 19:08:09 GMT|2023-02-30",
  ),
  duration: texts("P1D|-P1D|PT90M|P1Y2M3DT4H5M6S|P13M|PT0.5S|PT36H|P1W|PT|P0D"),
  dateFormat: texts("u|o|s|R|d|D|g|T|yyyy-MM-dd|yyyyMMddHHmmss|MMM d, yy|hh:mm tt|dddd|ss.FFF|K|%d|x"),
  range: texts(
    "10.0.0.0/16|10.144.3.7/20|192.168.1.0/24|192.168.1.0/30|192.168.1.9/32|172.16.0.0|fdad:3236:5555::/112|10.0.0.0/33",
  ),
  prefix: ["16", "20", "24", "27", "32", "120"],
  base: texts(
    "https://example.com|https://Example.com:443/a/b.json?x=1#f|http://example.com:8080/a//b/|https://u@example.com/a%20b/|example.com",
  ),
  path: texts("|c|/c|../c|./c/../d|c d/é.json?s=a%2Fb|?q=1|#f|//example.org/c|c\\d|https://example.net|..|a/./"),
  type: texts("A.B/c|A.B/c/d|A.B/c/|Microsoft.Resources/resourceGroups"),
  subscription: texts("11111111-2222-3333-4444-555555555555|s"),
  json: texts('{"a":1}|[1,2,]|{a:\'b\'}|null|1e2|"x"|{"a":|0x10|007'),
};

// result: name(arguments); "..." repeats the last argument, and "x=>kind" is a lambda.
const signatures = `
string: concat(string string ...) concat(string int bool) format(pattern any any) format(pattern number) string(any) toLower(string)
  toUpper(string) trim(string) replace(string string string) substring(string int) substring(string int int) padLeft(string int)
  padLeft(int int string) take(string int) skip(string int) first(string) last(string) join(array string) base64(string)
  base64ToString(encoded) uriComponent(string) uriComponentToString(string) dataUri(any) dataUriToString(dataUri) uri(base path)
  guid(string ...) uniqueString(string ...) dateTimeAdd(date duration) dateTimeAdd(date duration dateFormat) dateTimeFromEpoch(int)
  cidrSubnet(range prefix int) cidrHost(range int) resourceId(type string ...) resourceId(string type string)
  resourceId(subscription string type string) subscriptionResourceId(type string ...) tenantResourceId(type string ...)
  extensionResourceId(id type string) managementGroupResourceId(string type string) if(bool string string)
int: add(int int) sub(int int) mul(int int) div(int int) mod(int int) int(string) int(any) length(string) length(array) length(object)
  min(int int ...) max(array) indexOf(string string) lastIndexOf(string string) indexOf(array any) lastIndexOf(array any)
  dateTimeToEpoch(date) reduce(array int x,y=>int)
bool: equals(any any) not(bool) and(bool bool ...) or(bool bool ...) less(string string) lessOrEquals(string string) greater(number number)
  greaterOrEquals(int int) contains(string string) contains(array any) contains(object string) empty(any) startsWith(string string)
  endsWith(string string) bool(any)
float: float(any) max(number number) min(number number)
array: createArray(any ...) concat(array array ...) union(array array ...) intersection(array array ...) range(int int) array(any)
  split(string string) split(string array) take(array int) skip(array int) flatten(array) items(object) objectKeys(object)
  map(array x=>any) map(array x,y=>any) filter(array x=>bool) sort(array order)
object: createObject(string any) createObject(string any string any) union(object object ...) intersection(object object)
  shallowMerge(objects) parseCidr(range) toObject(array x=>string) toObject(array x=>string x=>any) groupBy(array x=>string)
  mapValues(object x=>any)
any: coalesce(any any) tryGet(any any) tryGet(object string) tryGet(object string string) tryGet(array int) first(array) last(array)
  indexFromEnd(array int) tryIndexFromEnd(array int) json(json) base64ToJson(encoded) if(bool any any)`;

const calls = Object.fromEntries(
  [...signatures.matchAll(/^(\w+):((?:.|\n )+)/gm)].map(([, kind, list]) => [
    kind,
    [...list.matchAll(/(\w+)\((.*?)\)/g)].map(([, name, kinds]) => [name, kinds.split(" ")]),
  ]),
);

export function randomExpression({ pick, chance, below, some }) {
  function make(wanted, depth, variables) {
    const inner = (kind, names = variables) => make(kind, depth - 1, names);
    const [names, result] = wanted.split("=>");
    if (result) return `lambda(${names.split(",").map(quote)}, ${inner(result, names.split(","))})`;
    const composed = {
      order: () => `lambda('x', 'y', ${pick(["less", "greater"])}(lambdaVariables('x'), lambdaVariables('y')))`,
      encoded: () => `base64(${inner(pick(["string", "json"]))})`,
      dataUri: () => `dataUri(${inner("string")})`,
      objects: () => `createArray(${some(0, 3, () => inner("object"))})`,
      id: () => "resourceId('A.B/c', 'n')",
      number: () => make(pick(["int", "float"]), depth, variables),
    }[wanted];
    if (composed) return composed();
    if (variables.length > 0 && chance(0.4)) return `lambdaVariables(${quote(pick(variables))})`;
    if (wanted === "any" && depth > 0 && chance(0.1))
      return `${inner("object")}${pick([".a", ".B", "['key']", ".c.x"])}`;
    if (wanted === "any" && depth > 0 && chance(0.05)) return `${inner("array")}[${inner("int")}]`;
    const anyKind = () => pick(["string", "string", "int", "bool", "float", "null", "array", "object"]);
    const kind = (wanted === "any" && (depth <= 0 || chance(0.8))) || chance(0.02) ? anyKind() : wanted;
    if (!calls[kind] || (literals[kind] && (depth <= 0 || (depth < 3 && chance(0.6))))) return pick(literals[kind]);
    const [name, kinds] = pick(calls[kind]);
    const repeated = kinds.flatMap((each, index) => (each === "..." ? some(0, 1, () => kinds[index - 1]) : [each]));
    return `${name}(${(chance(0.01) ? repeated.slice(1) : repeated).map((each) => inner(each)).join(", ")})`;
  }
  const text = make(pick(["string", "string", "string", "int", "bool", "array", "object", "any"]), 3, []);
  const at = below(text.length);
  return `[${chance(0.02) ? text.slice(0, at) + pick(["", " ", "'", ")", ",", ".", "-"]) + text.slice(at + 1) : text}]`;
}
