import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { compileContract } from "@/lib/contract/compile/compile";
import type { Effect } from "@/lib/contract/schema/effects";

export function compiled(document: unknown): App {
  const result = compileContract(document);
  if (!result.ok) throw new Error(result.issues.map(({ path, message }) => `${path}: ${message}`).join("\n"));
  return result.value.app;
}

/** The effect of each supported operation, by its name. */
export function effectsOf(app: App): Record<string, Effect> {
  const operations = [...app.resources.values()].flatMap(supportedOperations);
  return Object.fromEntries(operations.map(({ name, effect }) => [name, effect]));
}
