/** With these a schema can refuse a key that its `properties` let in. */
const strictKeyword =
  /^((all|any|one)Of|not|if|propertyNames|(pattern|max|unevaluated)Properties|dependen\w+|\$\w+Ref)$/;

/** It says something of the guard already, or takes a part from elsewhere. */
const unforeseeable = /"finalizerGuard"\s*:|"\$ref"\s*:\s*"[^#]/;

/**
 * Whether only Helm can tell that a values.schema.json takes the guard's key. What it says of other keys' values has
 * no bearing on that, so only the top and what its `$ref` leads to count.
 */
export function mayRefuseGuardKey(text: string): boolean {
  if (text.trim() === "") return false;
  if (unforeseeable.test(text)) return true;
  const schemas = ofTopLevel(text);
  return !schemas || schemas.some((schema) => Object.keys(schema).some((key) => strictKeyword.test(key)));
}

/** Nothing if they cannot all be found. */
function ofTopLevel(text: string): object[] | undefined {
  let root: unknown;
  try {
    root = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
  const schemas: object[] = [];
  for (let schema = root; typeof schema === "object" && schema !== null && !schemas.includes(schema); ) {
    schemas.push(schema);
    if (!("$ref" in schema)) return schemas;
    const [start, ...keys] = String(schema.$ref).split("/");
    if (start !== "#") break;
    schema = keys.reduce((value, key) => Object(value)[key.replaceAll("~1", "/")], root);
  }
  return undefined;
}
