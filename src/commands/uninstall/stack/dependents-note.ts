import * as z from "zod";
import { uniqueBy } from "../../../collections.ts";
import { annotateRecord, readRecordAnnotation } from "../../../helm/record-edits.ts";
import { isSameRevision } from "../../../helm/releases.ts";
import type { Client } from "../../../kube/client.ts";
import { fullNameOf, sameRelease } from "../../../model/plan.ts";
import { readTarget, type Target } from "../../drain/target.ts";
import { isPastHelm, type Member } from "./member.ts";

const annotation = "finalizer-guard/dependents";

const note = z.object({
  version: z.literal(1),
  releases: z.array(
    z.object({ name: z.string(), namespace: z.string(), revision: z.number(), firstDeployed: z.number() }),
  ),
});

/**
 * A dependent blocks no longer once it is drained, so a second run would leave it half removed. The records of the named
 * releases remember it. Helm drops the note when their own turn comes.
 */
export async function noteDependents(client: Client, stack: Member[]): Promise<void> {
  const releases = stack.flatMap(({ added, target: { stored } }) =>
    added && stored
      ? {
          name: stored.name,
          namespace: stored.namespace,
          revision: stored.revision,
          firstDeployed: stored.firstDeployed,
        }
      : [],
  );
  if (releases.length === 0) return;
  const text = JSON.stringify({ version: 1, releases } satisfies z.infer<typeof note>);
  for (const member of stack) {
    const { stored } = member.target;
    if (stored && !member.added && !isPastHelm(member)) await annotateRecord(client, stored, annotation, text);
  }
}

/** The dependents of an earlier run that are still there. One that has been upgraded or installed anew does not count. */
export async function notedDependents(client: Client, named: Target[]): Promise<Target[]> {
  const found: Target[] = [];
  for (const { stored } of named) {
    const text = stored && (await readRecordAnnotation(client, stored, annotation));
    for (const noted of text ? read(text) : []) {
      const target = await readTarget(client, { name: noted.name, namespace: noted.namespace });
      if (target?.stored && isSameRevision(target.stored, noted)) found.push(target);
    }
  }
  return uniqueBy(found, ({ release }) => fullNameOf(release)).filter(
    ({ release }) => !named.some((one) => sameRelease(one.release, release)),
  );
}

/** A note that cannot be understood adds nothing. */
function read(text: string): z.infer<typeof note>["releases"] {
  try {
    return note.parse(JSON.parse(text)).releases;
  } catch {
    return [];
  }
}
