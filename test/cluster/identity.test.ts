import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { describe, test } from "vitest";
import { client, clusterRoles, config, create, get, kubeconfig, kubectl, until } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { certificate, helms, ok, run, scratch, write } from "../support/tools.ts";

const { server, caData } = config.getCurrentCluster();
const kubeconfigOf = (name, cluster, user) =>
  JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: "same-name", user: name } }],
    clusters: [{ name: "same-name", cluster }],
    users: [{ name, user }],
  });

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("the plugin reaches the cluster that Helm reaches, as whoever Helm is", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    await s.install(["--set", "replicas=0"]);
    await ok(
      kubectl([
        "create",
        "clusterrolebinding",
        s.id,
        "--clusterrole=cluster-admin",
        `--serviceaccount=${s.ns}:default`,
        `--group=${s.id}`,
      ]),
    );
    const { token } = (
      await client.request("POST", `/api/v1/namespaces/${s.ns}/serviceaccounts/default/token`, { body: { spec: {} } })
    ).status;
    let tunnels = 0;
    const proxy = createServer().on("connect", (_, socket) => {
      tunnels++;
      const upstream = connect(Number(new URL(server).port || 443), new URL(server).hostname, () =>
        socket.write("HTTP/1.1 200 OK\r\n\r\n"),
      );
      for (const [from, to] of [
        [socket, upstream],
        [upstream, socket],
      ])
        from.on("error", () => to.destroy()).pipe(to);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    t.onTestFinished(() => void proxy.close());

    const cluster = { server, "certificate-authority": "ca.crt" };
    const exec = {
      apiVersion: "client.authentication.k8s.io/v1",
      interactiveMode: "Never",
      command: "./login",
      env: [{ name: "TOKEN", value: token }],
    };
    const folder = write(scratch(), {
      "ca.crt": Buffer.from(caData, "base64"),
      token,
      login: `#!/usr/bin/env node\nconst { apiVersion, kind } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);\nconsole.log(JSON.stringify({ apiVersion, kind, status: { token: process.env.TOKEN } }));\n`,
      right: kubeconfigOf("right", cluster, { tokenFile: "token" }),
      wrong: kubeconfigOf("wrong", { server: "https://127.0.0.1:9" }, { token: "wrong" }),
      exec: kubeconfigOf("exec", cluster, { exec }),
      proxied: kubeconfigOf(
        "proxied",
        { ...cluster, "proxy-url": `http://127.0.0.1:${proxy.address().port}` },
        { token },
      ),
      certificate: kubeconfigOf("certificate", cluster, { "client-certificate": "user.crt", "client-key": "user.key" }),
    });
    await ok(run("chmod", ["+x", "login"], { cwd: folder }));
    const files = (...names) => names.map((name) => join(folder, name)).join(delimiter);
    const ways = [
      ["right", files("missing", "right", "wrong"), []],
      ["exec", files("right", "exec"), ["--kube-context", "exec"]],
      ["proxied", files("wrong"), ["--kubeconfig", files("proxied")]],
      [
        "wrong",
        files("wrong"),
        [
          "--kube-apiserver",
          server,
          "--kube-token",
          token,
          "--kube-ca-file",
          files("ca.crt"),
          "--kube-tls-server-name",
          "kubernetes.default.svc",
        ],
      ],
      [
        "wrong",
        files("wrong"),
        [
          `--kube-apiserver=${server}`,
          `--kube-token=${token}`,
          "--kube-insecure-skip-tls-verify=true",
          `-n${s.ns}`,
          "--qps",
          "50",
        ],
      ],
      ["right", files("right"), ["--kube-as-user", "someone", "--kube-as-group", s.id]],
    ];
    // The lab's own certificate signs users too. With another cluster, every test logs in by certificate anyway.
    const authority = join(dirname(kubeconfig), "tls");
    if (existsSync(`${authority}.key`)) {
      await certificate(
        folder,
        "user",
        `/CN=someone/O=${s.id}`,
        "-CA",
        `${authority}.crt`,
        "-CAkey",
        `${authority}.key`,
      );
      ways.push(["certificate", files("certificate"), []]);
    }
    for (const [context, KUBECONFIG, flags] of ways) {
      const { stdout } = await ok(s.plugin(["drain", "rel", "--dry-run", ...flags], { env: { KUBECONFIG } }));
      t.expect(stdout).toMatch(new RegExp(`^Context ${context}, namespace ${s.ns},[\\s\\S]*1 object would be deleted`));
    }
    // Helm alone makes one tunnel.
    t.expect(tunnels).toBeGreaterThan(1);
  });

  test("a missing permission is found before the first delete, and a namespace admin can uninstall", async (t) => {
    const s = await scenario(t, "strimzi-like", { major, guard: false });
    await s.install();
    await s.finalizersOn();
    await ok(kubectl(["create", "rolebinding", "admin", "-n", s.ns, "--clusterrole=admin", `--user=${s.id}`]));
    const grant = async (name, resources, verbs) => {
      await create(clusterRoles, { metadata: { name }, rules: [{ apiGroups: [s.group], resources, verbs }] });
      await ok(kubectl(["create", "rolebinding", name, "-n", s.ns, `--clusterrole=${name}`, `--user=${s.id}`]));
    };
    await grant(`${s.id}-read`, ["*"], ["get", "list"]);
    await grant(`${s.id}-topics`, ["topics"], ["delete"]);
    const args = ["uninstall", "rel", "--kube-as-user", s.id];
    t.expect(await s.plugin(args)).toMatchObject({
      exitCode: 1,
      stderr: t.expect.stringContaining(`missing permissions:\n  delete ${s.resource("brokers")} in ${s.ns}\n`),
    });
    t.expect(await s.objects()).toEqual(["brokers/main", "topics/orders", "topics/payments"]);

    await grant(`${s.id}-brokers`, ["brokers"], ["delete"]);
    t.expect((await ok(s.plugin(args))).stdout).toContain(
      "the search for leftovers could not see, for lack of permission",
    );
    await until("the operator is gone", async () => !(await get("deployments.apps", s.ns, "rel-operator")));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });
});
