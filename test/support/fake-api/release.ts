import { vi } from "vitest";
import { ofRelease, resourceOf } from "../decisions.ts";
import { fakeApi } from "./server.ts";

export const finalizer = "demo.io/cleanup";

/** A fake API server with the kinds and the ready operator of `planOf`. */
export async function fakeRelease(options) {
  const api = await fakeApi(options);
  for (const kind of ["Topic", "Cluster", "User", "Pool"]) api.addCrd(resourceOf(kind), kind);
  const operator = api.store.add({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "op", namespace: "ns", creationTimestamp: "2026-01-01", ...ofRelease() },
    status: { readyReplicas: 1 },
  });
  api.finalize(finalizer, options?.eachMs);
  return {
    ...api,
    operator,
    cluster: { context: "fake", client: api.client, signal: new AbortController().signal },
    /** Its name is its UID, and it has the operator's finalizer unless told otherwise. */
    add: (kind, name, metadata) =>
      api.store.add({
        apiVersion: "demo.io/v1",
        kind,
        metadata: {
          name,
          uid: name,
          namespace: "ns",
          creationTimestamp: "2026-02-01",
          finalizers: [finalizer],
          ...metadata,
        },
      }),
    names: () =>
      api.store.all().flatMap(({ apiVersion, metadata }) => (apiVersion === "demo.io/v1" ? metadata.name : [])),
    deleted: () => api.requests.flatMap(({ method, path }) => (method === "DELETE" ? path.split("/").at(-1) : [])),
  };
}

/** The same for one test, in which the clock moves only when the test moves it, however busy the machine is. */
export async function fakeReleaseFor({ onTestFinished }, fault, may) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const api = await fakeRelease({ fault, may });
  onTestFinished(() => {
    api.close();
    vi.useRealTimers();
  });
  return api;
}

export const passTime = (ms) => vi.setSystemTime(Date.now() + ms);
