/**
 * For each of the Kubernetes client's models, the type and format of each field. `lint` reads this table, because the
 * models' classes take longer to load than a small chart takes to check.
 */
export async function kubernetesFields() {
  const models = await import("@kubernetes/client-node/dist/gen/models/all.js");
  const fieldsOf = (attributes) =>
    Object.fromEntries(attributes.map(({ baseName, type, format }) => [baseName, { type, format }]));
  return Object.fromEntries(
    Object.entries(models).flatMap(([name, { attributeTypeMap }]) =>
      attributeTypeMap ? [[name, fieldsOf(attributeTypeMap)]] : [],
    ),
  );
}
