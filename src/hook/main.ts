import { runHook } from "./run.ts";

await runHook(async (_, plan) => ({ plan }));
