import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import type { Page } from "@/lib/connectors/connector";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { invalidInput, Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";
import { AppReader } from "./app-reader";
import { type Address, fixedParams, targetOf } from "./target";

/** A key with few rights may be barred from one list and still be right. */
export const MOST_READS = 3;

export type Trial = { ok: boolean; detail: string; operation: string | null; problem?: Problem };

/** With no `resource`, it is the first read that needs no further parent, after `skip` of them. */
type Choice = Pick<Address, "parent"> & { resource?: string | null; skip?: number };
type Read = { resource: Resource; operation: Operation };

/** The lists, and after them the read-only actions that take neither an id nor input. */
function readsOf({ app }: Binding): Read[] {
  const resources = [...app.resources.values()];
  const lists = resources.flatMap((resource) =>
    resource.operations.list.supported ? [{ resource, operation: resource.operations.list }] : [],
  );
  const actions = resources.flatMap((resource) =>
    [...resource.actions.values()]
      .filter(({ effect, takesId, inputSchema }) => effect === "read-only" && !takesId && !inputSchema?.required)
      .map((operation) => ({ resource, operation })),
  );
  return [...lists, ...actions];
}

function possibleReads(binding: Binding, parent: Choice["parent"]): Read[] {
  const filled = [...fixedParams(binding), ...Object.keys(parent ?? {})];
  return readsOf(binding).filter(({ operation }) => operation.parentParams.every((name) => filled.includes(name)));
}

function choose(binding: Binding, choice: Choice): Read | undefined {
  if (!choice.resource) return possibleReads(binding, choice.parent)[choice.skip ?? 0];
  const reads = readsOf(binding);
  const named = reads.find(({ resource }) => resource.key === choice.resource);
  if (named) return named;
  const advice = adviseChoices(choice.resource, [...new Set(reads.map(({ resource }) => resource.key))]);
  throw invalidInput([
    { path: "/resource", message: `No Resource ${quote(choice.resource)} can be listed. ${advice}` },
  ]);
}

function countOf({ records, total }: Page): string {
  if (records.length === 0) return "no records";
  return total === 1 ? "1 record" : `${total ?? "its"} records`;
}

/** Reads the least that shows whether a Connection works. What it reads goes nowhere, so no Policy is asked. */
export async function trialRead(
  services: Services,
  { connection, app }: Pick<Binding, "connection" | "app">,
  values: TemplateValues,
  choice: Choice = {},
): Promise<Trial> {
  const binding: Binding = { name: connection.name, crn: "", connection, app, stop: null };
  const read = choose(binding, choice);
  if (!read) {
    const detail = `${app.name} has no list that can be read without a parent. Name a "resource" and its "parent".`;
    return { ok: false, detail, operation: null };
  }
  const { resource, operation } = read;
  try {
    const target = targetOf(values, { name: resource.key, binding, ...read }, choice);
    const reader = new AppReader(services, binding, values);
    const page = await reader.connector.testRead({ ...read, target: await reader.locate(resource, target) });
    const detail = `${app.name} answered ${operation.name}${page ? `, with ${countOf(page)}` : ""}.`;
    return { ok: true, detail, operation: operation.name };
  } catch (error) {
    if (!(error instanceof Problem) || error.code === "invalid_input") throw error;
    return { ok: false, detail: error.message, operation: operation.name, problem: error };
  }
}
