import type { LintRule } from "./rule.ts";
import { hookInvalid } from "./rules/admission/hook-invalid.ts";
import { hookNoResources } from "./rules/admission/hook-no-resources.ts";
import { hookSharesName } from "./rules/admission/hook-shares-name.ts";
import { guardBroken } from "./rules/guard/guard-broken.ts";
import { guardMissesKind } from "./rules/guard/guard-misses-kind.ts";
import { guardNewer } from "./rules/guard/guard-newer.ts";
import { guardOff } from "./rules/guard/guard-off.ts";
import { guardStale } from "./rules/guard/guard-stale.ts";
import { namespaceGuardApiService } from "./rules/guard/namespace-guard-api-service.ts";
import { namespaceUnguarded } from "./rules/guard/namespace-unguarded.ts";
import { readOnlyOperator } from "./rules/guard/read-only-operator.ts";
import { scopeNotEarned } from "./rules/guard/scope-not-earned.ts";
import { unguardedOperator } from "./rules/guard/unguarded-operator.ts";
import { hookAccount } from "./rules/hooks/hook-account.ts";
import { hookDoesNotWait } from "./rules/hooks/hook-does-not-wait.ts";
import { hookLatestImage } from "./rules/hooks/hook-latest-image.ts";
import { hookMissesKind } from "./rules/hooks/hook-misses-kind.ts";
import { hookMissingVerbs } from "./rules/hooks/hook-missing-verbs.ts";
import { hookNoDeadline } from "./rules/hooks/hook-no-deadline.ts";
import { hookNotRestricted } from "./rules/hooks/hook-not-restricted.ts";
import { hookWeights } from "./rules/hooks/hook-weights.ts";
import { hookWithdrawnImage } from "./rules/hooks/hook-withdrawn-image.ts";
import { crdTakesAll } from "./rules/kinds/crd-takes-all.ts";
import { extensionTakesCrds } from "./rules/kinds/extension-takes-crds.ts";
import { keptCrdLosesWebhook } from "./rules/kinds/kept-crd-loses-webhook.ts";
import { unsureKind } from "./rules/kinds/unsure-kind.ts";
import { upgradeDeletesCrd } from "./rules/upgrade/upgrade-deletes-crd.ts";
import { upgradeDropsExtension } from "./rules/upgrade/upgrade-drops-extension.ts";
import { upgradeDropsOperator } from "./rules/upgrade/upgrade-drops-operator.ts";
import { upgradeStrandsResource } from "./rules/upgrade/upgrade-strands-resource.ts";

export const lintRules: LintRule[] = [
  unguardedOperator,
  readOnlyOperator,
  guardMissesKind,
  guardBroken,
  guardStale,
  guardNewer,
  guardOff,
  scopeNotEarned,
  crdTakesAll,
  extensionTakesCrds,
  keptCrdLosesWebhook,
  unsureKind,
  upgradeDeletesCrd,
  upgradeDropsOperator,
  upgradeDropsExtension,
  upgradeStrandsResource,
  namespaceUnguarded,
  namespaceGuardApiService,
  hookInvalid,
  hookSharesName,
  hookMissingVerbs,
  hookAccount,
  hookWeights,
  hookDoesNotWait,
  hookMissesKind,
  hookNoDeadline,
  hookWithdrawnImage,
  hookLatestImage,
  hookNotRestricted,
  hookNoResources,
];

/** These judge what the chart ships. A file in `ci/` changes the guard's values on purpose, to try them. */
export const rulesForDefaults: LintRule[] = [guardStale, guardOff, scopeNotEarned, namespaceUnguarded];
