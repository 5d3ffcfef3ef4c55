import type { Workload } from "../../model/kube-object.ts";
import { containersOf, listOf } from "../../model/manifest.ts";
import { watchFlag, watchVariable } from "../../model/watched-namespaces.ts";

/** Points the workload's watch settings at `namespaces`, and says whether it has any. */
export function redirect(workload: Workload, namespaces: string[], confined: boolean): boolean {
  const value = namespaces.join(",");
  const variables = containersOf(workload).flatMap(({ env }) => listOf(env));
  const saysWatch = variables.filter(({ name }) => watchVariable.test(name));
  // Such as STRIMZI_NAMESPACE. The others tell an operator where it runs.
  const own = variables.filter(
    ({ name, valueFrom }) =>
      confined &&
      valueFrom?.fieldRef?.fieldPath === "metadata.namespace" &&
      /NAMESPACES?$/.test(name) &&
      !/POD|OPERATOR|LEADER|LEASE|ELECTION|SYSTEM|CONTROLLER|MY_|^NAMESPACE/.test(name),
  );
  let changed = false;
  for (const args of containersOf(workload).flatMap(({ args, command }) => [args ?? [], command ?? []])) {
    for (const [index, word] of args.entries()) {
      const flag = watchFlag.exec(String(word));
      if (!flag) continue;
      if (flag[1] === undefined) args[index + 1] = value;
      else args[index] = `${word.split("=")[0]}=${value}`;
      changed = true;
    }
  }
  const settings = saysWatch.length > 0 || changed || own.length !== 1 ? saysWatch : own;
  for (const variable of settings) Object.assign(variable, { value, valueFrom: undefined });
  return changed || settings.length > 0;
}
