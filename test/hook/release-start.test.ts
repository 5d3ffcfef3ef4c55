import { expect, test } from "vitest";
import { releaseStart } from "../../src/hook/release-start.ts";
import { reasonToStandDown } from "../../src/hook/stand-down.ts";
import { ofRelease } from "../support/decisions.ts";

const at = (day) => `2026-01-0${day}T00:00:00Z`;
const marker = (day, since) => ({ metadata: { creationTimestamp: at(day) }, data: { since } });
const operator = (day, more) => ({ metadata: { creationTimestamp: at(day), ...ofRelease(), ...more } });
const applied = { managedFields: [{ manager: "kubectl", fieldsV1: { "f:spec": { "f:selector": {} } } }] };

test.for([
  ["an install that adopted an older operator", marker(3, "install"), operator(1), true, 3, true],
  ["an operator that was renamed since", marker(3, "install"), operator(5), false, 3, true],
  ["an install that adopted the marker too", marker(1, at(3)), operator(1), true, 3, true],
  ["a guard that came with an upgrade", marker(3, "upgrade"), operator(1), false, 1, false],
  ["the same, after an adoption", marker(3, "upgrade"), operator(1, applied), false, 3, false],
  ["a marker that a rollback made again", marker(3, "install"), operator(1), false, 3, false],
])("the start of a release after %s", ([, start, workload, installing, day, exact]) => {
  expect(releaseStart(start, [workload], installing, Date.parse(at(9)))).toEqual({ since: Date.parse(at(day)), exact });
});

test.for([
  ["this install", 1, "drained-already"],
  ["an earlier install", 3, undefined],
])("a client's stand-down for %s", ([, began, type]) => {
  const standDown = { metadata: { creationTimestamp: at(2) }, data: { expires: at(9) } };
  const situation = { job: { metadata: {} }, standDown, operators: [], witnesses: [], unread: [] };
  expect(reasonToStandDown(situation, { since: Date.parse(at(began)), now: Date.parse(at(4)) })?.type).toBe(type);
});
