import type { Switch } from "../../chart/crd-switches.ts";
import { type Crd, crdsIn, schemaOf } from "../../detect/kinds/crds.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";

const mostProbes = 6;

/** Renders a chart again with other values, to find the CRDs that the given ones leave out. */
export class CrdProbes {
  readonly found: Crd[] = [];
  private readonly renders = new Map<string, Promise<Crd[]>>();
  private readonly tried = new Set<string>();

  constructor(
    private readonly options: RenderOptions,
    /** It leaves the schemas out, since most of what it renders is known already. */
    private readonly render: (options: RenderOptions) => Promise<Manifest[]>,
    private readonly schemas = true,
  ) {}

  /** Renders once for each switch. It is only a guess that something is a switch, and the chart may refuse it. */
  start(extra: Switch): Promise<Crd[]> {
    const { set = [], apiVersions = [] } = this.options;
    const crds =
      this.renders.get(keyOf(extra)) ??
      this.render({
        ...this.options,
        set: [...set, ...extra.set],
        apiVersions: [...apiVersions, ...extra.apiVersions],
      }).then(
        (manifests) => crdsIn(manifests).map((crd) => ({ ...crd, switchedOnBy: extra })),
        () => [],
      );
    this.renders.set(keyOf(extra), crds);
    return crds;
  }

  /** Adds to `found` what this switch brings that is not known yet. */
  async attempt(extra: Switch, isKnown: (resource: string) => boolean): Promise<void> {
    if (this.tried.add(keyOf(extra)).size > mostProbes) return;
    const fresh = (await this.start(extra)).filter(({ resource }) => !isKnown(resource));
    this.found.push(...fresh.map((crd) => (this.schemas ? { ...crd, schema: schemaOf(crd) } : crd)));
  }
}

function keyOf({ set, apiVersions }: Switch): string {
  return JSON.stringify([set, apiVersions]);
}
