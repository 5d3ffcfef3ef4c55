/** Strings that some reader of YAML takes for something else, or cannot read unescaped. */
export const awkwardStrings = [
  ..."y Y n N yes No ON off True FALSE null Null ~ = << --- ... - ? : # & * ! | > % @ ` ' \" \\ [ ] { } ,".split(" "),
  ..."0755 0o14 0O17 0x_1 0X1F 0B11 0b1 1_000 1_ _1 1_0.5 +.5 1. 1e3 1E+3 1:30 190:20:30.15 -0 +1 09".split(" "),
  ..."2001-01-01 2001-1-1 2001-01-01T00:00:00Z .inf -.Inf .NaN inf NaN Infinity e3 9007199254740993".split(" "),
  ..."__proto__ constructor toString toJSON !!binary <a>&b é 😀".split(" "),
  ...["", " ", " x\n\ty\n", "a\n", "a\n\n", "\na", "a\r\nb", "a: b", "a #b", "a\n---\nb", "x ", "k".repeat(1100)],
  ...[0, 7, 0x1b, 0x7f, 0x80, 0x85, 0x9f, 0xa0, 0x2028, 0x2029, 0xfeff, 0xfffd, 0xfffe, 0xffff].map(
    (code) => `a${String.fromCharCode(code)}b`,
  ),
];

export const longIntegers = ["9007199254740993", "9223372036854775807", "-9223372036854775807"];

/** As JSON, since no literal holds these numbers. Each awkward string is a value and a key. */
export const awkwardSpec = `{
  "long": [${longIntegers}], "id": ${longIntegers[0]},
  "floats": [0.1, 1e21, 1e-7, -1.5e300, 10000000000000000000, 0.30000000000000004],
  "nothing": null, "empty": [{}, [], null, {"a": null}, [[]]], "merge": {"<<": {"k": "v"}},
  "strings": ${JSON.stringify(awkwardStrings)},
  "keys": ${JSON.stringify(Object.fromEntries(awkwardStrings.map((key, index) => [key, index])))}
}`;
