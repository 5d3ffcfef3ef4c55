import type { Client } from "../../kube/client.ts";
import { endpoint, jobs, pathOf } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { type HookPlan, hookNamespace } from "../../model/plan.ts";
import { rbacGroup } from "../../model/rbac.ts";

type Job = KubeObject<unknown, { succeeded?: number; failed?: number }>;

/** After a plain apply nobody removes the hook's account, so it gives up its rights. A failure here fails nothing. */
export async function unbind(client: Client, plan: HookPlan, checkJob: string): Promise<void> {
  if (!plan.hook.bindings) return;
  const { name, namespaces, cluster } = plan.hook.bindings;
  const once = { once: true };
  // A plain apply starts a subchart's two Jobs at once, and they share the account.
  const checking = async (): Promise<Job[]> => {
    const job = await client.find<Job>(pathOf(jobs, hookNamespace(plan), checkJob), once);
    return job && !job.status?.succeeded && !job.status?.failed ? [job] : [];
  };
  await untilNone(checking, Date.now() + plan.policy.timeoutSeconds * 500).catch(() => []);
  await Promise.allSettled(
    [...namespaces, ...(cluster ? [""] : [])].map((namespace) => {
      const bindings = endpoint(`${rbacGroup}/v1`, `${namespace ? "" : "cluster"}rolebindings`);
      return client.request("DELETE", pathOf(bindings, namespace, name), once);
    }),
  );
}
