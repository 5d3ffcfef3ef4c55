import type { Scope } from "../../model/plan.ts";
import { inWords } from "../../text.ts";
import type { Inventory } from "../inventory.ts";

/** What an uninstall does with a chart that is only a part, in plain words. */
export function describePart(scope: Scope, { kinds, carriers }: Inventory): string[] {
  const external = kinds.filter((kind) => kind.external && !kind.excluded);
  const guessed = external.filter(({ reason }) => reason.type === "own-objects" && reason.guessed);
  const unnamed = carriers.filter((carrier) => carrier.unnamed);
  const namesOf = (found: { resource: string }[]): string => inWords(found.map(({ resource }) => resource));
  const paragraphs: [boolean, string[]][] = [
    [
      external.some(({ reason }) => reason.type !== "shipped"),
      [
        "The operator of these kinds is assumed to run in another release. An uninstall deletes this release's own custom resources in order, and waits for their finalizers.",
        "If that would destroy or break any other object, it stops before the first delete.",
      ],
    ],
    [
      guessed.length > 0,
      [
        `The chart has no CRD that gives their plurals, so these names are guesses: ${guessed.map(({ resource }) => resource).join(", ")}.`,
        "Compare them with `kubectl api-resources`, and correct one with --kind PLURAL.GROUP.",
      ],
    ],
    [
      external.some(({ crd }) => crd?.goes),
      [
        "Helm deletes this chart's CRDs, and with them every such object in the cluster.",
        scope === "cluster"
          ? 'With scope "cluster", an uninstall first deletes those that were made by hand and waits for their finalizers. It refuses while any other exists.'
          : "The guard refuses to uninstall while such an object exists that is not part of the release.",
      ],
    ],
    [
      carriers.length > 0,
      [
        `An uninstall first deletes the release's own ${namesOf(carriers)} that have a finalizer, and waits for them.`,
        "The guard refuses to uninstall while one that is not part of the release has a finalizer of this operator.",
      ],
    ],
    [
      unnamed.length > 0,
      [
        "The guard works out the operator's finalizers from the live objects. To name them yourself, write in .finalizer-guard.yaml:",
        `  carriers: [${unnamed.map(({ resource }) => `{resource: ${resource}, finalizers: [PREFIX]}`).join(", ")}]`,
      ],
    ],
  ];
  return paragraphs.flatMap(([applies, lines]) => (applies ? lines : []));
}
