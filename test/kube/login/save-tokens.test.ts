import { expect, test } from "vitest";
import { withTokens } from "../../../src/kube/connection/login/save-tokens.ts";

const other = "- {name: other, user: {auth-provider: {config: {id-token: old, refresh-token: old}}}}\n";
const block = (config) =>
  `users:\n${other}- name: me\n  user:\n    auth-provider:\n      config:\n${config.replace(/^(?=.)/gm, "        ")}# End\n`;
const json = (config) => `{"users":[{"name":"me","user":{"auth-provider":{"config":{${config}}}}}]}`;
const merged = (config) => `x: &base {${config}}\nusers:\n- {name: me, user: {auth-provider: {config: {<<: *base}}}}\n`;
const both = 'id-token: "I"\nrefresh-token: "R"\n';

test.for([
  [
    "comments",
    block("id-token: a # Short\nrefresh-token:   'b'\n"),
    block('id-token: "I" # Short\nrefresh-token:   "R"\n'),
  ],
  ["no id-token", block("refresh-token: b\n"), block(both)],
  ["an empty id-token", block("id-token:\nrefresh-token: b\n"), block(both)],
  ["block scalars", block("id-token: >-\n  a\nrefresh-token: |-\n  b\n"), block(both)],
  [
    "CRLF and a BOM",
    ...[block("refresh-token: b\n"), block(both)].map((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`),
  ],
  ["JSON", json('"refresh-token":"b"'), json('"id-token": "I", "refresh-token":"R"')],
  ["a merge key", merged("id-token: a, refresh-token: b"), merged('id-token: "I", refresh-token: "R"')],
])("only the user's tokens change in a kubeconfig with %s", ([, before, after]) => {
  expect(withTokens(before, "me", { "id-token": "I", "refresh-token": "R" })).toBe(after);
});

test("a provider that sends no new refresh token leaves the old one", () => {
  expect(
    withTokens(block("id-token: a\nrefresh-token: b\n"), "me", { "id-token": "I", "refresh-token": undefined }),
  ).toBe(block('id-token: "I"\nrefresh-token: b\n'));
});
