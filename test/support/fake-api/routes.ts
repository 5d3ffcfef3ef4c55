import { discover } from "./kinds.ts";
import { refusal } from "./store.ts";

const resourcePath =
  /^\/(?:api|apis(?=\/[^/]+\/[^/]+\/))\/(v1|[^/]+\/[^/]+)\/(?:namespaces\/([^/]+)\/(?=.))?([^/]+)(?:\/([^/]+))?$/;

/** Answers requests from a store, and throws a refusal where the API server gives a Status. */
export function routes(store, may = () => true) {
  const continuations = [];
  return ({ method, url, body, accept = "" }) => {
    const path = decodeURIComponent(url.pathname);
    if (path.endsWith("/selfsubjectaccessreviews"))
      return { ...body, status: { allowed: may(body.spec.resourceAttributes) } };
    const [, apiVersion, namespace, plural, name] = resourcePath.exec(path) ?? [];
    const served = store.kinds().find((kind) => kind.apiVersion === apiVersion && kind.plural === plural);
    if (!served) return discover(store.kinds(), path) ?? notFound(path);
    const verb = { GET: name ? "get" : "list", POST: "create" }[method] ?? method.toLowerCase();
    if (!may({ verb, resource: plural, namespace })) throw refusal(403, `cannot ${verb} ${plural}`);
    const { kind } = served;
    const shown = (object) =>
      accept.includes("as=PartialObjectMetadata")
        ? { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata: object.metadata }
        : object;

    if (method === "POST")
      return store.create({ ...body, apiVersion, kind, metadata: { ...body.metadata, namespace } });
    if (!name) {
      const query = Object.fromEntries(url.searchParams);
      // All pages of one list show the objects as they were at its first.
      const rest = query.continue
        ? continuations[query.continue - 1]
        : store
            .all(kind)
            .filter(
              (object) => object.apiVersion === apiVersion && (!namespace || object.metadata.namespace === namespace),
            )
            .filter((object) => matches(query.labelSelector, (key) => object.metadata.labels?.[key]))
            .filter((object) =>
              matches(query.fieldSelector, (key) => key.split(".").reduce((at, part) => at?.[part], object)),
            );
      const limit = Number(query.limit) || rest.length;
      const metadata = rest.length > limit ? { continue: String(continuations.push(rest.slice(limit))) } : {};
      return { kind: `${shown({ kind }).kind}List`, metadata, items: rest.slice(0, limit).map(shown) };
    }
    const object = store.find({ apiVersion, kind, metadata: { namespace, name } }) ?? notFound(`${plural} "${name}"`);
    if (method === "DELETE") return store.delete(object, body);
    if (method === "PATCH") return store.update(Array.isArray(body) ? jsonPatched(object, body) : merged(object, body));
    return shown(object);
  };
}

function notFound(what) {
  throw refusal(404, `${what} not found`);
}

/** `a=b`, `a!=b`, `a` and `!a`, joined by commas. */
function matches(selector, lookUp) {
  return (selector ? selector.split(",") : []).every((term) => {
    const [, not, key, operator, value] = /^(!?)([^!=]+)(?:(!?=)(.*))?$/.exec(term);
    return operator ? (lookUp(key) === value) === (operator === "=") : (lookUp(key) === undefined) === Boolean(not);
  });
}

function merged(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

/** `test`, and `remove` from a list: what takes a finalizer off. */
function jsonPatched(object, operations) {
  const result = structuredClone(object);
  for (const { op, path, value } of operations) {
    const keys = path.split("/").slice(1);
    const last = keys.pop();
    const parent = keys.reduce((at, key) => at?.[key], result);
    if (parent?.[last] === undefined || (op === "test" && parent[last] !== value))
      throw refusal(422, `${op} ${path} failed`);
    if (op === "remove") parent.splice(last, 1);
    else if (op !== "test") throw refusal(501, `the fake has no ${op}`);
  }
  return result;
}
