import type { Topic } from "./data-sign.ts";

/** Matches whole words of what `wordsOf` gives, in the plural too. */
function anyOf(...lines: string[]): RegExp {
  return new RegExp(`(^|-)(${lines.join(" ").replaceAll(" ", "|")})(e?s)?(-|$)`);
}

/** The gravest first. */
const vocabulary: [Topic, RegExp][] = [
  [
    "deletion",
    anyOf(
      "delet[a-z]+ destroy[a-z]* destruct[a-z]+ reclaim retain[a-z]* retention prune pruning purge drop wipe erase",
      "orphan[a-z]* clean-?up preserve keep(?!-alive) finalizer deprovision[a-z]* teardown revoke cascade",
      "(termination|removal|management)-(policy|policies|protection) (remove|on)-(on|removal)",
    ),
  ],
  [
    "storage",
    anyOf(
      "storage persistence persistent volume-(claim|size|group|name|id|handle) pvc disk pool-name backup snapshot",
      "database db bucket partition replication-factor file-?system data-(dir|directory|path|store|volume)",
    ),
  ],
  [
    "credentials",
    anyOf(
      "secret credential cred password passwd token (api|access|private|account|license|app|ssh)-?key client-id",
      "auth authentication oauth[0-9]? login user-?name provider-?config kube-?config vault iam keytab",
    ),
  ],
  [
    "endpoint",
    anyOf(
      "endpoint url uri dsn host hostname fqdn server(?!-side) addr address broker connection domain region arn",
      "(?<!service-)account project tenant organi[sz]ation org subscription realm repo repository provider",
      "(zone|external|remote|resource|cluster|instance)-(id|name) resource-group self-link",
      "aws azure gcp google gce alibaba alicloud openstack vsphere hcloud cloud",
    ),
  ],
];

const dataNoun = anyOf(
  "database db bucket volume snapshot backup restore disk share file-?system storage store table index indices keyspace",
  "queue stream user account tenant realm project workspace repository repositories secret key credential",
  "record zone domain machine vm instance cluster claim release application stack namespace",
  "postgres[a-z]* mysql mariadb mongo[a-z]* redis kafka cassandra elasticsearch opensearch clickhouse etcd",
);

/** `deletionPolicy`, `DELETION_POLICY` and `--deletion-policy` all give `deletion-policy`. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "-")
    .replace(/[^A-Za-z0-9]+/g, "-")
    .toLowerCase();
}

export const topics = vocabulary.map(([topic]) => topic);

// A chart's schemas repeat the same names thousands of times.
const knownTopics = new Map<string, Topic | undefined>();

export function topicOf(name: string): Topic | undefined {
  if (!knownTopics.has(name)) knownTopics.set(name, findTopic(name));
  return knownTopics.get(name);
}

function findTopic(name: string): Topic | undefined {
  const words = wordsOf(name);
  return vocabulary.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Whether a kind is named after something that holds data, or stands for a thing outside the cluster. */
export function namesData(kind: string): boolean {
  // ClusterIssuer is the cluster-wide Issuer, and no cluster.
  return dataNoun.test(wordsOf(kind).replace(/^(cluster|namespaced?)-/, ""));
}

/** The same for a resource in a rule, whose words run together. */
export function resourceNamesData(plural: string, group: string): boolean {
  const endings = [...plural].map((_, at) => plural.slice(at)).filter(({ length }) => length > 5);
  return [plural, ...endings, ...group.split(".")].some((word) => dataNoun.test(word));
}
