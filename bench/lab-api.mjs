// Points this process and its children at the bench's own lab.
import { readFileSync } from "node:fs";
import { parse } from "yaml";

process.env.KUBECONFIG = process.env.FINALIZER_GUARD_TEST_KUBECONFIG;
const { clusters, users } = parse(readFileSync(process.env.KUBECONFIG, "utf8"));
process.env.BENCH_SERVER = clusters[0].cluster.server;
process.env.BENCH_CA = Buffer.from(clusters[0].cluster["certificate-authority-data"], "base64").toString();
process.env.BENCH_TOKEN = users[0].user.token;
export const { api, inParallel, open } = await import("./pod/api.mjs");
