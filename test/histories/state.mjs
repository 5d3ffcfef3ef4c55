/**
 * One object of a play at one time. Nothing in it but `uid` and `path` differs between two plays of a history.
 * @typedef {object} Thing
 * @property {string} name unique in its history; a CRD goes by its plural
 * @property {string} kind
 * @property {string} uid
 * @property {string} [path]
 * @property {string} [namespace] home, away or made
 * @property {string} [release] by Helm's annotation, or the release whose hook made it
 * @property {{ name: string, controller?: boolean }[]} owners
 * @property {boolean} [deleting]
 * @property {boolean} [finalizer] has the operator's finalizer
 * @property {boolean} [kept]
 * @property {boolean} [selected] matches the selector, where one is set
 * @property {boolean} [older] was made before the release
 * @property {string} [watches] of an operator: a namespace, or `cluster`
 * @property {boolean} [running] of an operator: is not scaled to zero
 */

export const CRD = "CustomResourceDefinition";
export const plurals = { Vat: "vats", Tap: "taps" };

export const find = (things, name) => things.find((thing) => thing.name === name);
export const isAlive = (things, name) => things.some((thing) => thing.name === name && !thing.deleting);

export const watches = (operator, thing) =>
  !operator.deleting && (operator.watches === "cluster" || operator.watches === thing.namespace);

/** The names of the CRD and the namespace with which an object would go. */
export const containersOf = (thing) => [plurals[thing.kind], thing.namespace].filter(Boolean);

/** `names`, and all that the garbage collector takes with them, other than what `spare` holds back. */
export function withDependents(things, names, spare = () => false) {
  const going = new Set(names);
  for (let size = -1; size !== going.size; ) {
    size = going.size;
    for (const thing of things)
      if (thing.owners.length > 0 && thing.owners.every(({ name }) => going.has(name)) && !spare(thing))
        going.add(thing.name);
  }
  return going;
}
