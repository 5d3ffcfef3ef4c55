import { runHook } from "./run.ts";

await runHook();
