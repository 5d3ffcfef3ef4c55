import * as z from "zod";
import type { Choices } from "../chart/choices.ts";
import { type Config, configFile, parseConfig } from "../chart/config.ts";
import { unique } from "../collections.ts";
import { Failure } from "../failure.ts";
import { parseLoosely } from "../helm/parse-manifests.ts";
import type { StoredRelease } from "../helm/releases.ts";
import { subchartOf } from "../model/manifest-source.ts";
import { type Policy, scopes } from "../model/plan.ts";
import { choicesIn, type GuardChoices } from "./facts.ts";
import { inheritChoices } from "./inherited-choices.ts";
import { hookFile, releasedFactsFile } from "./names.ts";
import type { RenderedGuard } from "./rendered-guard.ts";
import { selectorSchema, valuesSchema } from "./values.ts";

/** The files of a stored chart that hold choices, in the order in which `storedChoices` takes them. */
export const choiceFiles = [releasedFactsFile, configFile, hookFile];

/** How a subchart's guard that is switched off starts its one line, since Helm stores no file of a subchart. */
const noteStart = "# finalizer-guard is off. Its choices: ";

/** What a release's author and its user decided, whether or not a hook was rendered. */
export interface StoredChoices {
  choices: Choices;
  /** One for each guard. */
  policies: Partial<Policy>[];
  /** The top chart has a say, and that covers every operator. */
  coversAll: boolean;
  /** What could not be understood, and may have been meant to narrow the drain. */
  faults: string[];
}

// As in the templates, these may be quoted.
const flag = z.union([z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })]);
const policyValues = z.object({
  scope: z.enum(scopes),
  purge: flag,
  dryRun: flag,
  onStrand: z.enum(["abort", "warn"]),
  timeoutSeconds: z.coerce.number().min(1),
  selector: selectorSchema,
});

/** What an unreadable value is taken to say. */
const narrowestValues: Partial<Policy> = {
  dryRun: true,
  selector: { matchExpressions: ["Exists", "DoesNotExist"].map((operator) => ({ key: "any", operator })) },
};

export function storedChoices(
  guards: RenderedGuard[],
  { values, text = "", files: [releasedFacts = "", configText = "", template = ""] = [] }: Partial<StoredRelease> = {},
): StoredChoices {
  const faults: string[] = [];
  const config = readableConfig(configText, faults);
  const facts = choicesIn(template || releasedFacts);
  const notes = text
    .split("\n")
    .flatMap((line) =>
      line.startsWith(noteStart) ? [parseLoosely(line.slice(noteStart.length)) as GuardChoices] : [],
    );
  const switchedOff = [facts, ...notes].filter((settings): settings is GuardChoices =>
    Array.isArray(settings?.plan?.kinds),
  );

  const read = (given: unknown, path: string): Partial<Policy> => policyIn(given, path, faults);
  const { top, inner } = guardValuesBelow(values);
  const own = {
    ...(config.scope && { scope: config.scope }),
    ...read(facts?.defaults, template ? hookFile : releasedFactsFile),
    ...read(top, "finalizerGuard"),
  };
  const ofSubcharts = inner.map(([path, given]) => read(given, path));
  const rendered = guards.map(({ plan, manifest }) =>
    read(pickPolicy(plan.policy), `the plan in ${manifest.metadata.name}`),
  );
  // The top chart's guard has weighed all values already.
  const topRendered = guards.some(({ manifest }) => subchartOf(manifest) === "");
  const unrendered = topRendered ? [] : [own, ...ofSubcharts];
  // Only a subchart that no outer guard covers leaves a note.
  const noted = notes.map((note) => read(note?.defaults, "a subchart's finalizerGuard"));

  const planned = guards.flatMap(({ plan }) => plan.operators.map(({ kind, name }) => `${kind}/${name}`));
  const { kinds, carriers, operators } = config;
  // Its roles may come from elsewhere, and then only the guard knows it for an operator.
  const add = [...(operators?.add ?? []), ...planned];
  return {
    choices: inheritChoices({ kinds, carriers, operators: { ...operators, add } }, [...guards, ...switchedOff]),
    policies: [...rendered, ...unrendered, ...noted].filter((policy) => Object.keys(policy).length > 0),
    coversAll: topRendered || own.scope !== undefined,
    faults: unique(faults),
  };
}

function pickPolicy({ includeOlder: _older, olderOnlyWarns: _warns, ...fromValues }: Policy): object {
  return fromValues;
}

function readableConfig(text: string, faults: string[]): Config {
  try {
    return parseConfig(text);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    faults.push(error.message);
    return {};
  }
}

function policyIn(given: unknown, path: string, faults: string[]): Partial<Policy> {
  if (given === undefined || given === null) return {};
  if (typeof given !== "object" || Array.isArray(given)) {
    faults.push(`${path} is not a map`);
    return {};
  }
  // To Helm a null is a key that was removed.
  const entries = Object.entries(JSON.parse(JSON.stringify(given, (_, value) => value ?? undefined)));
  return Object.fromEntries(
    entries.flatMap(([key, value]) => {
      if (!Object.hasOwn(valuesSchema.shape, key)) faults.push(`${path}.${key} is not a known value`);
      if (!Object.hasOwn(policyValues.shape, key)) return [];
      const parsed = policyValues.shape[key as keyof typeof policyValues.shape].safeParse(value);
      if (parsed.success) return [[key, parsed.data]];
      faults.push(`${path}.${key} is not valid`);
      return key in narrowestValues ? [[key, narrowestValues[key as keyof Policy]]] : [];
    }),
  );
}

/** The top chart's `finalizerGuard`, and that of each subchart with its path. */
function guardValuesBelow(values: unknown, path = "", depth = 0): { top?: unknown; inner: [string, unknown][] } {
  if (typeof values !== "object" || values === null || Array.isArray(values) || depth > 8) return { inner: [] };
  const { finalizerGuard: top, ...others } = values as Record<string, unknown>;
  const inner = Object.entries(others).flatMap(([key, value]): [string, unknown][] => {
    const below = guardValuesBelow(value, `${path}${key}.`, depth + 1);
    return below.top === undefined ? below.inner : [[`${path}${key}.finalizerGuard`, below.top], ...below.inner];
  });
  return { top, inner };
}
