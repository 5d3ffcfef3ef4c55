import type { Choices } from "../chart/choices.ts";
import type { Decided } from "../detect/parts/chart-part.ts";
import type { Plan } from "../model/plan.ts";

/** One guard takes over from others, so it takes over what their authors decided. The top chart's word wins. */
export function inheritChoices(own: Choices, guards: { plan: Pick<Plan, "kinds" | "carriers"> }[]): Decided {
  const kinds = guards.flatMap(({ plan }) => plan.kinds);
  const decided = [...(own.kinds?.add ?? []), ...(own.kinds?.exclude ?? [])];
  const withRole = (wanted: string): string[] =>
    kinds
      .filter(({ resource, role }) => role === wanted && !decided.includes(resource))
      .map(({ resource }) => resource);
  const planned = kinds.map(({ resource }) => resource);
  return {
    ...own,
    external: kinds.filter(({ external, role }) => external && role === "own").map(({ resource }) => resource),
    hasOperator: kinds.some(({ role }) => role === "managed"),
    kinds: {
      add: [...(own.kinds?.add ?? []), ...withRole("managed")],
      exclude: [...(own.kinds?.exclude ?? []), ...withRole("excluded")],
    },
    order: [
      ...(own.order ?? []),
      ...kinds.flatMap(({ resource, before = [] }) =>
        before.filter((to) => planned.includes(to)).map((to) => [resource, to]),
      ),
    ],
    carriers: [
      ...(own.carriers ?? []),
      ...guards.flatMap(({ plan }) => plan.carriers.filter(({ guessed }) => !guessed)),
    ],
  };
}
