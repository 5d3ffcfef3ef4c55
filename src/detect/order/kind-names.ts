import { groupBy } from "../../collections.ts";
import { domainOf } from "../../model/finalizer.ts";
import { listOf } from "../../model/manifest.ts";
import type { Crd } from "../kinds/crds.ts";

/**
 * How a field's words fit a kind. For CephObjectStoreUser, `cephObjectStore` is the `whole` name and `store` is a
 * `sibling`'s, since the rest is in its own. For any other kind `store` is only the `end` of it.
 */
export type Fit = "whole" | "sibling" | "end";

export interface Match {
  kinds: Crd[];
  fit: Fit;
  /** The words that fit, joined. */
  noun: string;
  /** Other words come first, as in `defaultStore`. */
  qualified: boolean;
}

/** `karpenter.sh` and `karpenter.k8s.aws` are one project. */
export function projectOf(group: string): string {
  return domainOf(group.replace(/\.k8s\.(?!io$)/, ".")).split(".")[0] ?? group;
}

/** Each ending of a name that starts at a word, the longest first: `objectstore` and `store` for `objectStore`. */
export function endingsOf(name: string): string[] {
  const words = name.match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z0-9]+/g) ?? [];
  return words.map((_, at) => words.slice(at).join("").toLowerCase());
}

function singularsOf(noun: string): string[] {
  return noun.endsWith("s") ? [noun, noun.slice(0, -1), noun.replace(/es$/, ""), noun.replace(/ies$/, "y")] : [noun];
}

/** What else a kind is called: a KafkaCluster is a `kafka`, and with the short name `kc` also a `kc` or a `kcCluster`. */
function aliasesOf({ kind, manifest }: Crd): string[] {
  const { shortNames } = (manifest.spec as { names: { shortNames?: string[] } }).names;
  const [, stem] = /^(.{3,})Cluster$/.exec(kind) ?? [];
  return stem ? [stem.toLowerCase(), ...listOf(shortNames).flatMap((short) => [short, `${short}cluster`])] : [];
}

/** The kinds of one project, by all that a field may call them. */
export class KindNames {
  readonly all: Crd[];
  readonly #byEnding: Map<string, { crd: Crd }[]>;
  readonly #byAlias: Map<string, { crd: Crd }[]>;
  readonly #endings = new Map<string, string[]>();

  constructor(all: Crd[]) {
    const index = (namesOf: (crd: Crd) => string[]): Map<string, { crd: Crd }[]> =>
      groupBy(
        all.flatMap((crd) => namesOf(crd).map((name) => ({ name, crd }))),
        ({ name }) => name,
      );
    this.all = all;
    this.#byEnding = index(({ kind }) => endingsOf(kind));
    this.#byAlias = index(aliasesOf);
  }

  /** The kinds that the longest ending of `words` fits best, in a field of `from`. */
  match(words: string, from: Crd): Match | undefined {
    // Schemas repeat the same few hundred fields.
    const endings = this.#endings.get(words) ?? endingsOf(words);
    this.#endings.set(words, endings);
    for (const [at, ending] of endings.entries()) {
      for (const noun of singularsOf(ending)) {
        const named = this.#byEnding.get(noun);
        const found = named ?? (at === 0 ? this.#byAlias.get(noun) : undefined);
        if (!found) continue;
        const crds = found.map(({ crd }) => crd);
        const fitOf = ({ kind }: Crd): Fit => {
          const rest = kind.slice(0, -noun.length);
          return !named || rest === "" ? "whole" : from.kind.startsWith(rest) ? "sibling" : "end";
        };
        const fit = (["whole", "sibling"] as const).find((best) => crds.some((crd) => fitOf(crd) === best)) ?? "end";
        const fitting = crds.filter((crd) => fitOf(crd) === fit);
        return { kinds: closest(fitting, from), fit, noun, qualified: at > 0 };
      }
    }
    return undefined;
  }

  /** The kinds that are spelt exactly so. */
  spelt(names: unknown[], from: Crd): Crd[] {
    const found = this.all.filter(({ kind }) => names.includes(kind));
    return found.filter(
      (crd) => crd.group === from.group || !found.some(({ kind, group }) => kind === crd.kind && group === from.group),
    );
  }

  /** Issuer and ClusterIssuer are twins. */
  withTwins(kinds: Crd[]): Crd[] {
    return this.all.filter((crd) =>
      kinds.some(
        (one) => one === crd || (!crd.namespaced && crd.group === one.group && crd.kind === `Cluster${one.kind}`),
      ),
    );
  }
}

/** Of several kinds that a word fits, those most like the referring kind. */
function closest(fitting: Crd[], from: Crd): Crd[] {
  const score = ({ kind, group }: Crd): number => {
    let shared = 0;
    while (shared < kind.length && kind[shared] === from.kind[shared]) shared++;
    return (group === from.group ? 100 : 0) + (shared > 2 ? shared : 0);
  };
  const best = Math.max(...fitting.map(score));
  return fitting.filter((crd) => score(crd) === best);
}
