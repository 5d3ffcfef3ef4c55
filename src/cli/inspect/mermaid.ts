import type { Inventory } from "../../detect/inventory.ts";

export function inventoryAsMermaid({ operators, kinds }: Inventory): string[] {
  const quoted = (text: string): string =>
    `"${text.replace(/[^\w ./:-]/g, (character) => `#${character.charCodeAt(0)};`)}"`;
  const linked = kinds.flatMap(({ edges }) => edges.flatMap(({ from, to }) => [from, to]));
  const shown = kinds.filter(({ role, resource }) => role === "managed" || linked.includes(resource));
  const node = (resource: string): string => `k${shown.findIndex((kind) => kind.resource === resource)}`;
  return [
    "flowchart LR",
    ...operators.map(({ kind, name }, index) => `  o${index}([${quoted(`${kind} ${name}`)}])`),
    ...shown.map(({ resource }) => `  ${node(resource)}[${quoted(resource)}]`),
    ...shown.flatMap(({ resource, edges, operators: servers }) =>
      edges.length > 0
        ? edges.map(({ to }) => `  ${node(resource)} -->|before| ${node(to)}`)
        : servers.map(
            (id) => `  ${node(resource)} -.->|before| o${operators.findIndex((operator) => operator.id === id)}`,
          ),
    ),
  ];
}
