import { CountersignError } from "./error.js";
import type { ToolLimits } from "./tool.js";
import { EFFECTS, type Signature } from "./types.js";

function fits(pattern: string, operation: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(operation);
}

/** The server's check of a Tool, for one that the manifest does not list. `bindings` all use the CRN invoked. */
export function enforceLimits(tool: ToolLimits, bindings: readonly string[], { operation, effect }: Signature): void {
  if (EFFECTS.indexOf(effect) > EFFECTS.indexOf(tool.maxEffect)) {
    const fault = `${operation} is ${effect}, and Tool "${tool.name}" may be at most ${tool.maxEffect}.`;
    throw new CountersignError("effect_ceiling_exceeded", `${fault} Use another Tool, or raise its maxEffect.`);
  }
  const needs = tool.needs.filter(({ binding }) => bindings.includes(binding));
  if (needs.some(({ ops }) => ops.some((pattern) => fits(pattern, operation)))) return;
  const fault = `Tool "${tool.name}" does not list ${operation} on "${bindings[0]}" among its needs.`;
  throw new CountersignError("forbidden", `${fault} Use another Tool, or add it.`);
}
