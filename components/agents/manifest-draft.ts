import { fullCrn, shortCrn } from "@/components/connections/crn";
import type { DeclaredBinding, Manifest } from "@/lib/bindings/manifest";
import type { Effect } from "@/lib/contract/schema/effects";

/** An empty `scope` is a fixed binding. */
export type BindingDraft = { name: string; scope: string; connection: string; app: string; key: string };
export type NeedDraft = { binding: string; ops: string[] };
export type ToolDraft = { name: string; version: string; description: string; max_effect: Effect; needs: NeedDraft[] };
export type ManifestDraft = {
  description: string;
  policies: string[];
  bindings: BindingDraft[];
  tools_only: boolean;
  tools: ToolDraft[];
};

export const BLANK_BINDING: BindingDraft = { name: "", scope: "", connection: "", app: "", key: "" };

export const NEW_MANIFEST: ManifestDraft = {
  description: "",
  policies: [],
  bindings: [BLANK_BINDING],
  tools_only: false,
  tools: [],
};

export function draftOf(manifest: Manifest, slug: string): ManifestDraft {
  return {
    ...manifest,
    description: manifest.description ?? "",
    bindings: Object.entries(manifest.bindings).map(([name, { crn = "", ...scoped }]) => ({
      ...BLANK_BINDING,
      ...scoped,
      name,
      connection: shortCrn(crn, slug),
    })),
    tools: manifest.tools.map((tool) => ({ description: "", ...tool })),
  };
}

function bindingOf({ scope, connection, app, key }: BindingDraft, slug: string, stored?: DeclaredBinding): object {
  if (scope) return { app, scope, key: key.trim() };
  const crn = fullCrn(connection.trim(), slug);
  return stored?.crn === crn ? stored : { crn };
}

/** What was not edited comes out as it is in `stored`, so that saving it makes no Deployment. */
export function manifestOf(draft: ManifestDraft, slug: string, stored?: Manifest): object {
  return {
    ...draft,
    description: draft.description || undefined,
    bindings: Object.fromEntries(
      draft.bindings.map((row) => [row.name.trim(), bindingOf(row, slug, stored?.bindings[row.name])]),
    ),
    tools: draft.tools.map((tool) => ({
      ...tool,
      description: tool.description || undefined,
      needs: tool.needs.map((need) => ({ ...need, kind: "service" })),
    })),
  };
}
