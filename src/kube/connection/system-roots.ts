import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { rootCertificates } from "node:tls";

/** Where Debian, Red Hat, SUSE and Alpine keep theirs. */
const bundles = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** Go trusts the machine's authorities, where a company puts its own. Node trusts only those that it was built with. */
export function systemRoots(env: NodeJS.ProcessEnv): string[] {
  const textsOf = (path = ""): string[] => orNone(() => [readFileSync(path, "utf8")]);
  const [bundle] = (env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : bundles).flatMap((path) => textsOf(path));
  const loose = (env.SSL_CERT_DIR ?? "")
    .split(delimiter)
    .flatMap((folder) => orNone(() => readdirSync(folder).map((name) => join(folder, name))));
  return [
    ...(bundle ? [bundle] : rootCertificates),
    ...[...loose, env.NODE_EXTRA_CA_CERTS].flatMap((path) => textsOf(path)),
  ];
}

/** Go, too, passes over what it cannot read. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}
