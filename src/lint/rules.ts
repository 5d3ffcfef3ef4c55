import type { Rule } from "./rule.ts";
import { crdTakesAll } from "./rules/crd-takes-all.ts";
import { guardMissesKind } from "./rules/guard-misses-kind.ts";
import { guardOff } from "./rules/guard-off.ts";
import { guardStale } from "./rules/guard-stale.ts";
import { hookAccount } from "./rules/hook-account.ts";
import { hookDoesNotWait } from "./rules/hook-does-not-wait.ts";
import { hookLatestImage } from "./rules/hook-latest-image.ts";
import { hookMissesKind } from "./rules/hook-misses-kind.ts";
import { hookMissingVerbs } from "./rules/hook-missing-verbs.ts";
import { hookNoDeadline } from "./rules/hook-no-deadline.ts";
import { hookNotRestricted } from "./rules/hook-not-restricted.ts";
import { hookWeights } from "./rules/hook-weights.ts";
import { hookWithdrawnImage } from "./rules/hook-withdrawn-image.ts";
import { keptCrdLosesWebhook } from "./rules/kept-crd-loses-webhook.ts";
import { namespaceGuardApiService } from "./rules/namespace-guard-api-service.ts";
import { namespaceUnguarded } from "./rules/namespace-unguarded.ts";
import { unguardedOperator } from "./rules/unguarded-operator.ts";
import { unsureKind } from "./rules/unsure-kind.ts";

export const rules: Rule[] = [
  unguardedOperator,
  guardMissesKind,
  guardStale,
  guardOff,
  crdTakesAll,
  keptCrdLosesWebhook,
  unsureKind,
  namespaceUnguarded,
  namespaceGuardApiService,
  hookMissingVerbs,
  hookAccount,
  hookWeights,
  hookDoesNotWait,
  hookMissesKind,
  hookNoDeadline,
  hookWithdrawnImage,
  hookLatestImage,
  hookNotRestricted,
];
