import { expect, test } from "vitest";
import { refusalsOf } from "../../../src/commands/lint/api-server/refusals.ts";
import { hookInvalid } from "../../../src/commands/lint/rules/admission/hook-invalid.ts";
import { hookSharesName } from "../../../src/commands/lint/rules/admission/hook-shares-name.ts";
import { crdsIn } from "../../../src/detect/kinds/crds.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { corpus, corpusFolder } from "../../support/corpus.ts";
import { accepted, refused } from "../../support/hook-objects.ts";
import { asYaml, crd } from "../../support/manifests.ts";

const problemsOf = (object, server = {}) => refusalsOf(parseManifests(asYaml(object))[0], { crds: [], ...server });
const fieldsOf = (object, server) => problemsOf(object, server).map(({ field }) => field);
const named = (apiVersion, kind, name = "a") => ({ apiVersion, kind, metadata: { name } });

test("each fault is found at its field, and nothing else is", () => {
  const wrong = refused.filter(([end, object]) => {
    const fields = fieldsOf(object);
    return fields.length !== 1 || !fields[0].endsWith(end);
  });
  expect(wrong.map(([end, object]) => [end, problemsOf(object)])).toEqual([]);
  expect(accepted.flatMap((object) => problemsOf(object))).toEqual([]);
});

test("a removed apiVersion is right for a Kubernetes that still has it", () => {
  const budget = named("policy/v1beta1", "PodDisruptionBudget");
  expect(["v1.24.3", "1.25"].map((kubeVersion) => fieldsOf(budget, { kubeVersion }))).toEqual([[], ["apiVersion"]]);
});

test("an unknown field is no fault for a later Kubernetes", () => {
  const map = { ...named("v1", "ConfigMap"), novelty: true };
  expect(["1.34.0", "1.99.0"].map((kubeVersion) => fieldsOf(map, { kubeVersion }))).toEqual([["novelty"], []]);
});

test("a custom resource is held against the chart's CRD, and not against a built-in kind of its name", () => {
  const crds = crdsIn([crd("widgets.acme.io", "Widget")]);
  const objects = [
    named("acme.io/v1", "Widget"),
    named("acme.io/v2", "Widget"),
    named("acme.io/v1", "Widget", "A"),
    named("projectcalico.org/v3", "NetworkPolicy", "a:b"),
  ];
  expect(objects.map((object) => fieldsOf(object, { crds }))).toEqual([[], ["apiVersion"], ["metadata.name"], []]);
});

test("a Secret's value is not repeated", () => {
  const problems = problemsOf({ ...named("v1", "Secret"), stringData: { pin: 987654 }, data: { pin: 987654 } });
  expect(problems).toHaveLength(2);
  expect(JSON.stringify(problems)).not.toContain("987654");
});

test.skipIf(!corpusFolder)("no object of the corpus is refused, and none of its hooks shares a name", () => {
  const found = corpus().flatMap(({ name, text }) => {
    const manifests = parseManifests(text, false);
    const input = { manifests, inventory: { releaseNamespace: "ns" } };
    const crds = crdsIn(manifests);
    return [
      ...[hookInvalid, hookSharesName].flatMap((rule) => rule.check(input).map(({ message }) => `${name}: ${message}`)),
      // The corpus has had its Secrets emptied.
      ...manifests
        .filter(({ kind }) => kind !== "Secret")
        .flatMap((manifest) =>
          refusalsOf(manifest, { crds }).map(({ field, says }) => `${name}: ${manifest.kind} ${field} ${says}`),
        ),
    ];
  });
  expect(found).toEqual([]);
});
