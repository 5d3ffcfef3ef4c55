import { Failure } from "../failure.ts";
import { findInstallations, kindsOf, removeInstallations, withInstallations } from "../olm/installation.ts";
import { runHook } from "./run.ts";

// An entry point of its own, so that only charts with a Subscription carry the code for OLM.
await runHook(async (client, plan) => {
  const found = await findInstallations(client, plan);
  const unnamed = found.flatMap(kindsOf).find((kind) => !plan.kinds.some(({ resource }) => resource === kind));
  if (unnamed) throw new Failure(`the guard lacks ${unnamed}`, "Inject with --kind.");
  return {
    plan: withInstallations(plan, found),
    finish: async (deadline) => {
      const [cause] = await removeInstallations(client, found, deadline);
      if (cause) throw new Failure(cause, "See that OLM runs.");
    },
  };
});
