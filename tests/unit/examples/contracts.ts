import { supportedOperations } from "@/lib/contract/build-app";
import type { App, Effect } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile";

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
