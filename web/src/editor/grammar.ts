// Colouring only. The core decides what is an error, so these rules accept anything.

export type Mode =
  | "json"
  | "comment"
  | "string"
  | "expression"
  | "quotedConstraint"
  | "xml"
  | "xmlComment"
  | "tag"
  | "constraint"
  | "hcl"
  | "braces";

/** What to match, the name of its highlighting tag, and the mode to enter or "leave". The first that matches applies. */
export type Rule = [pattern: RegExp, tag: string | null, next?: Mode | "leave"];

const strings: Rule[] = [
  [/^\/\/.*/, "comment"],
  [/^\/\*/, "comment", "comment"],
  [/^(?:true|false|null)\b/, "atom"],
  [/^-?\d[\w.+-]*/, "number"],
  [/^"\[(?!\[)/, "string.special", "expression"],
  [/^"/, "string", "string"],
];

const comparison: Rule[] = [
  [/^(?:&\w+;|[=!|&^~>])+/, "operator"],
  [/^[\w.:/-]+(?=\s*(?:[=!]=|[>^]|!\^|<(?!\/)|&[lg]t;))/, "propertyName"],
  [/^\[\w+\]/, "keyword"],
  [/^-?\d+\b/, "number"],
  [/^[\w.:/-]+/, "string"],
];

const hcl: Rule[] = [
  [/^#.*/, "comment"],
  [/^(?:[\w-]+|"[^"\\$]*")(?=\s*=(?![=>]))/, "propertyName"],
  ...strings,
  [/^\w+(?=\()|^(?:var|local|each|count|path|self)(?=\.)|^(?:for|in|if|else|endif|endfor)\b/, "keyword"],
  [/^[a-z_]+(?=(?:\s+"[^"]*")*\s*\{\s*$)/, "keyword"],
  [/^\{/, null, "braces"],
  [/^[\w-]+/, null],
];

export const grammar: Record<Mode, Rule[]> = {
  json: [
    [/^"placementConstraints"(?=\s*:\s*"[^[])/i, "propertyName", "quotedConstraint"],
    [/^"(?:[^"\\]|\\.)*"(?=\s*:)/, "propertyName"],
    [/^'[^']*'/, "string"],
    ...strings,
    [/^\w+/, null],
  ],
  comment: [
    [/^.*?\*\//, "comment", "leave"],
    [/^.+/, "comment"],
  ],
  string: [
    [/^"/, "string", "leave"],
    [/^[^"\\$%\s]{36,}/, "url"],
    [/^(?:[^"\\$%]+|\\.|\$\$|.)/, "string"],
  ],
  expression: [
    [/^\]?"/, "string", "leave"],
    [/^'[^'"\\\s]{30,}'/, "url"],
    [/^'(?:[^'"\\]|\\.)*'?/, "string"],
    [/^[A-Za-z_][\w.]*(?=\s*\()/, "keyword"],
    [/^-?\d+/, "number"],
    [/^\.\w+/, "propertyName"],
    [/^(?:\w+|\\.)/, null],
  ],
  quotedConstraint: [[/^:\s*"/, null], [/^"/, null, "leave"], [/^</, "operator"], ...comparison],
  xml: [
    [/^<!--/, "comment", "xmlComment"],
    [/^<\?.*?(?:\?>|$)/, "comment"],
    [/^<PlacementConstraints>/, "tagName", "constraint"],
    [/^<\/?[\w:.-]+/, "tagName", "tag"],
    [/^[^<]+/, null],
  ],
  xmlComment: [
    [/^.*?-->/, "comment", "leave"],
    [/^.+/, "comment"],
  ],
  tag: [
    [/^\/?>/, "tagName", "leave"],
    [/^"\[\w+\]"/, "atom"],
    [/^(?:"[^"]*"|'[^']*')/, "string"],
    [/^[\w:.-]+/, "attributeName"],
  ],
  constraint: [[/^<\/\w*>?/, "tagName", "leave"], ...comparison],
  hcl,
  braces: [[/^\}/, null, "leave"], ...hcl],
};
