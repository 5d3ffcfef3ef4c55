import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { isGuardObject } from "../../src/guard/names.ts";
import { guardsIn } from "../../src/guard/rendered-guard.ts";
import { breaks, breaksIn, released, releasedChart } from "../support/released.ts";
import { edit, helms, ok, plugin, read, rendered, scratch, snapshot, write } from "../support/tools.ts";

const unguarded = snapshot(join(released, "unguarded"));
const cases = parse(read(released, "every-value.yaml"));

/** What a chart's guard does with these values, apart from how its files and objects are cut. */
async function effectOf(chart, finalizerGuard, major) {
  const values = join(write(scratch(), { "values.json": JSON.stringify({ finalizerGuard }) }), "values.json");
  const objects = (await rendered(chart, ["-f", values, "--kube-version", "1.34.0"], { major })).filter(isGuardObject);
  const ofKind = (wanted) => objects.find(({ kind }) => kind === wanted);
  const job = ofKind("Job");
  if (!job) return { objects: objects.length };
  const [{ plan }] = guardsIn(objects);
  const { metadata, spec: pod } = job.spec.template;
  const { "app.kubernetes.io/instance": _, ...labels } = metadata.labels;
  const [{ image, imagePullPolicy, resources, securityContext }] = pod.containers;
  const { containers, volumes, serviceAccountName, ...scheduling } = pod;
  return {
    policy: plan.policy,
    argocd: plan.hook.argocd,
    kinds: plan.kinds.map(({ resource, role }) => `${resource} ${role}`),
    creates: Object.fromEntries(
      ["ServiceAccount", "ClusterRole", "ValidatingAdmissionPolicy"].map((kind) => [kind, Boolean(ofKind(kind))]),
    ),
    egress: ofKind("NetworkPolicy")?.spec.egress ?? null,
    account: serviceAccountName === ofKind("ServiceAccount")?.metadata.name ? "its own" : serviceAccountName,
    ttlSecondsAfterFinished: job.spec.ttlSecondsAfterFinished,
    pod: { labels, annotations: metadata.annotations, ...scheduling },
    container: { image, imagePullPolicy, resources, securityContext },
  };
}

let renewed: string;
beforeAll(async () => {
  renewed = releasedChart("guarded").chart;
  await ok(plugin(["inject", renewed]));
});

test("the cases set every released value", () => {
  const pathsIn = (schema, prefix) =>
    Object.entries(schema.properties ?? schema.anyOf?.find(({ properties }) => properties)?.properties ?? {}).flatMap(
      ([key, inner]) => [[...prefix, key], ...pathsIn(inner, [...prefix, key])],
    );
  const paths = pathsIn(JSON.parse(read(released, "guarded/values.schema.json")).properties.finalizerGuard, []);
  const isSet = (path) =>
    Object.values(cases).some((values) => path.reduce((at, key) => at?.[key], values) !== undefined);
  expect([paths.length, paths.filter((path) => !isSet(path))]).toEqual([36, []]);
});

describe.concurrent("the released guard", () => {
  test.for(Object.keys(cases))("once renewed, the values of case %s mean what they did", async (name, { expect }) => {
    expect(breaksIn(`values/${name}`, await effectOf(renewed, cases[name], 4))).toEqual([]);
  });

  test("inject renews it, and keeps the saved choices", async ({ expect }) => {
    await Promise.all([ok(plugin(["inject", renewed, "--check"])), ok(plugin(["lint", renewed, "--strict"]))]);
    const choicesOf = (chart) => ({ ...parse(read(chart, ".finalizer-guard.yaml")), version: undefined });
    expect(choicesOf(renewed)).toEqual(choicesOf(join(released, "guarded")));
  });

  test("unrenewed, it has no error for lint", async () => {
    await ok(plugin(["lint", join(released, "guarded")]));
  });

  for (const major of helms) {
    test(`Helm ${major}: inject keeps what was edited in its values block`, async ({ expect }) => {
      const { chart } = releasedChart("guarded");
      edit(chart, "values.yaml", (text) =>
        text.replace("purge: false", "purge: true").replace("podLabels: {}", "podLabels: {team: a}"),
      );
      const before = await effectOf(chart, {}, major);
      expect([before.policy.purge, before.pod.labels.team]).toEqual([true, "a"]);
      await ok(plugin(["inject", chart], { major }));
      expect(breaks(before, await effectOf(chart, {}, major))).toEqual([]);
    });
  }

  test.for(["eject", "inject, then eject"])(
    "%s gives back every byte of the unguarded chart",
    async (steps, { expect }) => {
      const { chart } = releasedChart("guarded");
      expect(snapshot(chart)).not.toEqual(unguarded);
      for (const command of steps.split(", then ")) await ok(plugin([command, chart]));
      expect(snapshot(chart)).toEqual(unguarded);
    },
  );
});
