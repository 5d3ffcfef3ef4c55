import { releaseRules } from "./rules/release-rules.ts";
import type { VerdictRule } from "./rules/ruling.ts";
import { scopeRules } from "./rules/scope-rules.ts";

/** The first rule that answers decides. docs/what-gets-deleted.md lists them in this order. */
export const verdictRules: VerdictRule[] = [...releaseRules, ...scopeRules];
