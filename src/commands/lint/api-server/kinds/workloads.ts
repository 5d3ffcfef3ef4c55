import type { V1CronJob, V1Deployment, V1Job, V1JobSpec, V1Pod, V1PodTemplateSpec } from "@kubernetes/client-node";
import type { LabelSelector } from "../../../../model/kube-object.ts";
import { selects } from "../../../../model/selector.ts";
import { metadataProblems, selectorProblems } from "../metadata.ts";
import { between, demand, oneOf, type Problem, required } from "../problem.ts";
import { podProblems } from "./pod.ts";

export function barePodProblems({ spec }: V1Pod): Problem[] {
  return podProblems(spec, "spec", ["Always", "OnFailure", "Never"]);
}

export function jobProblems({ spec }: V1Job): Problem[] {
  return jobSpecProblems(spec, "spec");
}

export function cronJobProblems({ spec }: V1CronJob): Problem[] {
  return [
    ...demand(
      /^\s*(@\w+( \S+)?|\S+(\s+\S+){4})\s*$/.test(spec?.schedule ?? ""),
      "spec.schedule",
      "must have five fields, or start with @",
    ),
    ...oneOf(spec?.concurrencyPolicy, "spec.concurrencyPolicy", ["Allow", "Forbid", "Replace"]),
    ...jobSpecProblems(spec?.jobTemplate?.spec, "spec.jobTemplate.spec"),
  ];
}

/** Of a Deployment, and of the other kinds that keep pods running. */
export function controllerProblems({ spec }: V1Deployment): Problem[] {
  const { selector, template } = spec ?? {};
  return [
    ...between(spec?.replicas, "spec.replicas", 0),
    ...required([...Object.keys(selector?.matchLabels ?? {}), ...(selector?.matchExpressions ?? [])], "spec.selector"),
    ...selectorProblems(selector, "spec.selector"),
    ...demand(
      selects({ matchLabels: selector?.matchLabels } as LabelSelector, template?.metadata?.labels ?? {}),
      "spec.selector",
      "does not match the template's labels",
    ),
    ...templateProblems(template, "spec.template", ["Always"]),
  ];
}

function jobSpecProblems(spec: V1JobSpec | undefined, field: string): Problem[] {
  const counts = [
    "parallelism",
    "completions",
    "backoffLimit",
    "activeDeadlineSeconds",
    "ttlSecondsAfterFinished",
  ] as const;
  return [
    ...counts.flatMap((key) => between(spec?.[key], `${field}.${key}`, 0)),
    ...oneOf(spec?.completionMode, `${field}.completionMode`, ["NonIndexed", "Indexed"]),
    ...oneOf(spec?.podReplacementPolicy, `${field}.podReplacementPolicy`, ["Failed", "TerminatingOrFailed"]),
    ...demand(
      spec?.manualSelector || Object.keys(spec?.selector?.matchLabels ?? {}).length === 0,
      `${field}.selector`,
      "is for the server to make, unless manualSelector is true",
    ),
    ...templateProblems(
      spec?.template,
      `${field}.template`,
      spec?.podFailurePolicy ? ["Never"] : ["Never", "OnFailure"],
    ),
  ];
}

function templateProblems(
  template: V1PodTemplateSpec | undefined,
  field: string,
  restartPolicies: string[],
): Problem[] {
  return [
    ...metadataProblems(template?.metadata, `${field}.metadata`),
    ...podProblems(template?.spec, `${field}.spec`, restartPolicies),
  ];
}
