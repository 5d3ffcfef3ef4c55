import { expect, test } from "vitest";
import { ApiError } from "../../src/kube/api-error.ts";

test.for([
  ['admission webhook "check.demo.io" denied the request: no', "admission-webhook"],
  ['Internal error occurred: failed calling webhook "check.demo.io": no endpoints available', "admission-webhook"],
  ["conversion webhook for demo.io/v1, Kind=Topic failed: Post", "conversion-webhook"],
  [`${"long ".repeat(200)}: conversion webhook for demo.io/v1, Kind=Topic failed`, "conversion-webhook"],
  [`pods "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no`, "admission-policy"],
  [
    `pods "a" is forbidden: ValidatingAdmissionPolicy 'p' denied request: failed to configure policy`,
    "admission-policy",
  ],
  ['topics.demo.io "webhook" is forbidden: User "a" cannot delete resource "topics"', undefined],
  ['webhooks.demo.io "a" is forbidden: User "system:serviceaccount:webhook:webhook" cannot delete', undefined],
  ["validatingwebhookconfigurations.admissionregistration.k8s.io is forbidden", undefined],
  ['ValidatingAdmissionPolicy.admissionregistration.k8s.io "p" is invalid', undefined],
  ['clusterroles.rbac.authorization.k8s.io "admission webhook reader" is forbidden', undefined],
  ["getaddrinfo ENOTFOUND webhook.example.com", undefined],
])("who refused: %#", ([said, refusedBy]) => {
  expect(new ApiError(403, said, "DELETE /").refusedBy, said).toBe(refusedBy);
});
