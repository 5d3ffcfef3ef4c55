import type { Chart } from "../../chart/chart.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import { type Facts, readFacts } from "../../guard/facts.ts";
import { libraryText } from "../../guard/library/library.ts";
import { hookFile, hookFolder, libraryFile, releasedFactsFile } from "../../guard/names.ts";
import { readSeal } from "../../guard/seal.ts";
import type { GuardValues } from "../../guard/values.ts";
import type { Scope } from "../../model/plan.ts";
import { changing } from "./edits/edits.ts";
import { type Proposal, proposeFile } from "./edits/proposal.ts";
import { proposeDependency, requireNoDowngrade } from "./library/library-edits.ts";
import { proposeConfig } from "./saved-config.ts";
import { proposeSchema } from "./schema/schema-edits.ts";
import type { Survey } from "./survey.ts";
import { defaultFactsOf } from "./templates/default-facts.ts";
import { factsOf } from "./templates/facts.ts";
import { hookTemplate } from "./templates/hook-template.ts";
import { injectedFiles, kindDrift } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";
import { proposeValues, type Wishes } from "./values/values-edits.ts";
import { readWrittenValues } from "./values/written-values.ts";

export interface GuardOptions extends Wishes {
  /** The repository of the library chart, or false to vendor the library. */
  library?: string | false;
  /** Stands in for the scope that the chart earns, which may take reading every schema. */
  assumedScope?: Scope;
}

export interface GuardEdits extends Survey {
  /** How the guard that is there differs in its kinds. */
  drift: { added: string[]; removed: string[] };
  values: GuardValues;
  facts: Facts;
  /** The chart's schema refuses the values that values.yaml does not show. */
  schemaIsClosed: boolean;
  /** One for each file that the guard has a part in. */
  files: Proposal[];
  /** Only those that change something. */
  proposals: Proposal[];
}

/** The edits that give a chart the guard of this version. It renders nothing, and writes nothing. */
export function guardEdits(chart: Chart, survey: Survey, options: GuardOptions): GuardEdits {
  const { inventory, inner, sources, rendering } = survey;
  const injected = injectedFiles(chart.folder);
  const written = readWrittenValues(chart.folder);
  const { proposal: config, wishes } = proposeConfig(chart, written, options, rendering);
  const earned = options.assumedScope ?? defaultScope(inventory);
  const fallbackScope = narrowest([earned, ...inner.map(({ plan }) => plan.policy.scope)]);
  const { proposal: valuesProposal, values } = proposeValues(written, wishes, fallbackScope ?? "release");
  const { proposal: metadata, dependency } = proposeDependency(chart.folder, options.library);
  const schema = proposeSchema(chart.folder, valuesProposal.after, dependency !== undefined);
  const facts = {
    ...factsOf(inventory, sources, inner),
    ...defaultFactsOf(values, written, wishes, readFacts(injected.get(hookFile))),
  };

  // A licence header passes from a file of format 1 to the one that takes its place.
  const preambleOf = (file: string): string => readSeal(injected.get(file) ?? "", file).preamble;
  const files = [
    proposeFile(chart, hookFile, hookTemplate(facts, chart.name, !dependency), preambleOf(`${hookFolder}/job.yaml`)),
    proposeFile(chart, libraryFile, dependency ? undefined : libraryText(), preambleOf(releasedFactsFile)),
    ...[...injected.keys()]
      .filter((file) => file !== hookFile && file !== libraryFile)
      .map((file) => proposeFile(chart, file, undefined)),
    metadata,
    valuesProposal,
    schema,
    editNotes(chart.folder, values.namespaceGuard === true),
    config,
  ];
  const proposals = changing(files);
  requireNoDowngrade(chart.folder, proposals);
  const drift = kindDrift(injected, inventory);
  return { ...survey, values, facts, files, proposals, drift, schemaIsClosed: schema.closed ?? false };
}
