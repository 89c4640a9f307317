import { matchesAny } from "@/lib/access/pattern";
import type { Caller } from "@/lib/bindings/caller";
import type { Manifest } from "@/lib/bindings/manifest";
import type { Binding, Run } from "@/lib/bindings/run";
import type { Operation } from "@/lib/contract/catalog";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { adviseChoices } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";

type Limited = { readonly caller: Caller; readonly run: Pick<Run, "manifest">; readonly tool: string | null };

function enforce(manifest: Manifest, name: string | null, binding: Binding, operation: Operation): void {
  const tool = manifest.tools.find((each) => each.name === name);
  if (!tool) {
    if (!manifest.tools_only) return;
    const choices = adviseChoices(
      name ?? "",
      manifest.tools.map((each) => each.name),
    );
    throw new Problem(
      "forbidden",
      `This agent may call only through its own Tools. Name one as "tool" in an invoke. ${choices}`,
    );
  }
  if (EFFECTS.indexOf(operation.effect) > EFFECTS.indexOf(tool.max_effect)) {
    const fault = `${operation.name} is ${operation.effect}, and Tool "${tool.name}" may be at most ${tool.max_effect}.`;
    throw new Problem("effect_ceiling_exceeded", `${fault} Use another Tool, or have an owner raise its max_effect.`);
  }
  if (!tool.needs.some((need) => need.binding === binding.name && matchesAny(need.ops, operation.name))) {
    const fault = `Tool "${tool.name}" does not list ${operation.name} on "${binding.name}" among its needs.`;
    throw new Problem("forbidden", `${fault} Use another Tool, or have an owner add it.`);
  }
}

/** Holds a call to the Tool that it names. The present manifest counts too, since a pin never keeps authority alive. */
export function enforceToolLimits({ caller, run, tool }: Limited, binding: Binding, operation: Operation): void {
  enforce(run.manifest, tool, binding, operation);
  enforce(caller.deployment.manifest, tool, binding, operation);
}
