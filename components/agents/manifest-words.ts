import { shortCrn } from "@/components/connections/crn";
import type { DeploymentContent } from "@/lib/admin/views/agents";
import type { DeclaredBinding, Manifest } from "@/lib/bindings/manifest";

export const SCOPE_WORDS = { customer: "each customer", principal: "each member", tenant: "the tenant" };

/** Enough of a revision's hash to tell it from the others. */
export function shortHash(hash: string): string {
  return hash.slice("v1:".length, "v1:".length + 8);
}

export function bindingInWords({ crn, app, scope = "tenant", key }: DeclaredBinding, slug: string): string {
  return crn ? shortCrn(crn, slug) : `${app}, assigned to ${SCOPE_WORDS[scope]} under ${key}`;
}

export function toolInWords({ version, max_effect, needs }: Manifest["tools"][number]): string {
  const calls = needs.map(({ binding, ops }) => `${ops.join(", ")} on ${binding}`).join("; ");
  return `Version ${version}, at most ${max_effect}: ${calls || "no calls"}`;
}

/** A Deployment as labelled lines, for comparing two. */
export function deploymentInWords({ manifest, contracts }: DeploymentContent, slug: string): Record<string, string> {
  const lines = [
    ["Description", manifest.description],
    ["Policies", manifest.policies.join(", ")],
    ...Object.entries(manifest.bindings).map(([name, binding]) => [`Binding ${name}`, bindingInWords(binding, slug)]),
    ["Calls", manifest.tools_only && "Only through its Tools"],
    ...manifest.tools.flatMap((tool) => [
      [`Tool ${tool.name}`, toolInWords(tool)],
      [`Description of ${tool.name}`, tool.description],
    ]),
    ...Object.entries(contracts).map(([app, hash]) => [`Contract of ${app}`, shortHash(hash)]),
  ];
  return Object.fromEntries(lines.filter(([, words]) => words));
}
