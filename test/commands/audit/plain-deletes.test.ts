import { expect, test } from "vitest";
import { asPlainHelm, judgePlainDeletes } from "../../../src/commands/audit/helm/plain-deletes.ts";
import { resultOf } from "../../../src/commands/audit/prediction.ts";
import {
  bystander,
  decide,
  keyOf,
  object,
  ofRelease,
  operator,
  ownedBy,
  planOf,
  recordOf,
  resourceOf,
} from "../../support/decisions.ts";

function judged(items, { staying = [], overdue = [], drained = [], ...options } = {}) {
  const record = recordOf({ deleted: [keyOf("Topic", "own"), keyOf("Cluster", "main")] });
  const plan = asPlainHelm(planOf({ record, kinds: options.kinds }));
  const { assessment } = decide(items, { ...options, record, policy: plan.policy });
  assessment.snapshot.operatorFinalizers = new Set();
  const remarks = judgePlainDeletes(plan, assessment, { staying, drained, overdue: new Set(overdue) });
  const words = ({ type, item, harm, cause }) =>
    [type, (item ?? harm?.item)?.name, cause?.type].filter(Boolean).join(" ");
  return [resultOf(remarks), ...remarks.findings.map(words), ...remarks.warnings.map((one) => `(${words(one)})`)];
}

const own = object("Topic", "own", ofRelease());
const main = object("Cluster", "main", { ...ofRelease(), finalizers: [] });
const peer = { ...operator, uid: "peer", name: "peer" };
const external = { role: "own", external: true, operators: [] };
const servesTopics = { ...peer, serves: { resource: resourceOf("Topic"), everywhere: true } };
const made = (finalizer) => bystander("ConfigMap", "made", { ...ownedBy("main"), finalizers: [finalizer] });
const kept = { annotations: { "helm.sh/resource-policy": "keep" } };

test.for([
  ["an object without a finalizer goes", [main], {}, ["clean"]],
  ["one with a finalizer outlives its operator", [own], {}, ["hangs", "terminating own operator-goes"]],
  ["unless a second install serves it", [own], { peers: [peer] }, ["clean"]],
  ["which must be ready", [own], { peers: [{ ...peer, ready: false }] }, ["hangs", "terminating own no-operator"]],
  ["and stay", [own], { peers: [{ ...peer, doubt: "leaving" }] }, ["hangs", "terminating own operator-goes"]],
  [
    "an operator that Helm leaves goes on",
    [own, object("Topic", "hand")],
    { staying: [operator] },
    ["clean", "(operator-stays)"],
  ],
  ["the scope saves nothing that was made by hand", [object("Topic", "hand")], {}, ["hangs", "stranded hand"]],
  [
    "a CRD takes it along",
    [object("Topic", "hand", { finalizers: [] })],
    { crds: { Topic: "goes" } },
    ["destroys", "destroyed hand"],
  ],
  [
    "so does a namespace",
    [bystander("ConfigMap", "theirs", ofRelease("other"))],
    { namespaces: { ns: "goes" } },
    ["destroys", "destroyed theirs"],
  ],
  ["Helm deletes what was taken over", [object("Topic", "own", ofRelease("other"))], {}, ["destroys", "destroyed own"]],
  ["what is kept only warns", [object("Topic", "kept", kept)], {}, ["clean", "(kept-without-operator kept)"]],
  [
    "a dependent hangs on the operator's finalizer",
    [main, made("demo.io/x")],
    {},
    ["hangs", "terminating made operator-goes"],
  ],
  ["and not on another's", [main, made("other.org/x")], {}, ["clean"]],
  [
    "another release's operator finalizes",
    [own],
    { kinds: { Topic: external }, operators: [], peers: [servesTopics] },
    ["clean"],
  ],
  [
    "but not once what the object needs has gone",
    [own, main],
    {
      kinds: { Topic: { ...external, before: [resourceOf("Cluster")] }, Cluster: external },
      operators: [],
      peers: [servesTopics],
    },
    ["hangs", "terminating own unordered"],
  ],
  [
    "a guard does not free what is stuck already",
    [],
    { drained: [own], overdue: ["own"] },
    ["hangs", "terminating own stuck-already"],
  ],
])("%s", ([, items, options, expected]) => {
  expect(judged(items, options)).toEqual(expected);
});
