import { expect, test } from "vitest";
import { edgesOf, kind } from "../../support/kind-order.ts";

const among = (...names: string[]) => edgesOf(...names.map((name) => kind(name)));
/** Enough other kinds that no family fills the group. */
const others = ["Alpha", "Beta", "Gamma"];
const pointer = { type: "object", properties: { name: {} } };

test("a kind goes before the one that nearly all of its group is named after", () => {
  expect(among("Mail", "MailBridge", "MailRule")).toEqual(["MailBridge > Mail", "MailRule > Mail"]);
  expect(among("MailCluster", "MailBlobStore")).toEqual(["MailBlobStore > MailCluster"]);
  expect(among("Mail", "MailBridge", ...others)).toEqual([]);
});

test("unless it sounds like something that the other needs", () => {
  expect(among("Backup", "BackupStorageLocation")).toEqual([]);
  expect(among("MailCluster", "MailConfig")).toEqual([]);
});

test("what lives in a service goes before it, in any group", () => {
  expect(among("Mail", "MailUser", "MailImage", ...others)).toEqual(["MailUser > Mail"]);
  expect(among("MailCluster", "MailBackup", ...others)).toEqual(["MailBackup > MailCluster"]);
});

test("unless it names another parent", () => {
  const role = kind("DatabaseRole", { clusterRef: pointer });
  expect(edgesOf(role, kind("Database"), kind("Cluster"))).toEqual(["DatabaseRole > Cluster"]);
});

test("it also goes before the service's node pools", () => {
  expect(among("Mail", "MailTopic", "MailNodePool", ...others)).toEqual([
    "MailTopic > Mail",
    "MailTopic > MailNodePool",
  ]);
  expect(among("Mail", "MailTopic", "WebNodePool", ...others)).toEqual(["MailTopic > Mail"]);
});

test.for(["RunnerSet", "RunnerClaim", "RunnerSchedule", "ScheduledRunner", "CronRunner"])(
  "%s goes before what it makes",
  (maker) => {
    expect(among("Runner", maker, ...others)).toEqual([`${maker} > Runner`]);
    expect(among("Worker", maker, ...others)).toEqual([]);
  },
);

test.for(["DiskClass", "DiskTemplate", "DiskManager"])("%s goes after what it serves", (server) => {
  expect(among("Disk", server, ...others)).toEqual([`Disk > ${server}`]);
});

test("a manager that is no word of its own, or an addition to the main kind, does not", () => {
  expect(among("Alert", "Alertmanager", ...others)).toEqual([]);
  expect(among("Mail", "MailManager", "MailRule")).toEqual(["MailRule > Mail"]);
});

test.for(["Acme", "AcmeCluster", "Installation"])(
  "%s is the main kind, and goes after all but what it may need",
  (main) => {
    expect(among(main, "Console", "BlobStore", "EdgeCluster")).toEqual([`Console > ${main}`]);
  },
);

test("a kind that refers to others is not the main kind", () => {
  const installation = kind("Installation", { agentRef: pointer });
  expect(edgesOf(installation, kind("Agent"), kind("Console"))).toEqual(["Installation > Agent"]);
});

test("without CRDs the plurals tell the same, within one group", () => {
  const resources = ["acmes", "grants", "policies", "*"].map((plural) => `${plural}.acme.io`);
  expect(edgesOf(...resources, "users.other.io")).toEqual(["grants > acmes"]);
  expect(edgesOf("disks.other.io", "diskclasses.other.io")).toEqual(["disks > diskclasses"]);
});
