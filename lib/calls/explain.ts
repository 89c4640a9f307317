import { z } from "zod";
import type { Requirement } from "@/lib/access/sso/requirement";
import { callerStop } from "@/lib/bindings/admit";
import { type Caller, type CallerIds, loadCaller } from "@/lib/bindings/caller";
import { contextFor, endpointFor } from "@/lib/bindings/connection";
import { resolvePins } from "@/lib/bindings/pins";
import { type Binding, problemOf, readBinding } from "@/lib/bindings/run";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { TenantScope } from "@/lib/platform/database/database";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { NeedsAuthorization } from "@/lib/upstream/refresh-grant";
import { checksFor } from "./authorize";
import { operationOf } from "./resolve";
import { CHECKS } from "./subject";
import { enforceToolLimits } from "./tool-limits";

const findingSchema = z.object({
  name: z.enum(CHECKS),
  ok: z.boolean().nullable().describe("Null for what only a real call can settle."),
  detail: z.string(),
});
export type Finding = z.output<typeof findingSchema>;

export const explanationSchema = z.object({
  allowed: z.boolean().describe("Whether the gateway would send the read, or take the write for review."),
  checks: z.array(findingSchema).describe("In the order of a call. They end where nothing further can be checked."),
});
export type Explanation = z.output<typeof explanationSchema>;

export type Question = { binding: string; operation: string; tool?: string };

/** Runs one of the steps of a real call, and notes its refusal or else `passed`. */
async function attempt<Value>(
  findings: Finding[],
  name: Finding["name"],
  step: () => Value | Promise<Value>,
  passed: (value: Value) => string,
): Promise<Value | undefined> {
  try {
    const value = await step();
    findings.push({ name, ok: true, detail: passed(value) });
    return value;
  } catch (error) {
    if (!(error instanceof Problem) || error.code === "invalid_input") throw error;
    findings.push({ name, ok: false, detail: error.message });
  }
}

async function enabledCaller(scope: TenantScope & Requirement, ids: CallerIds): Promise<Caller> {
  const caller = await loadCaller(scope, ids);
  const stop = callerStop(scope, caller);
  if (stop) throw problemOf(stop);
  return caller;
}

function unknown(path: string, kind: string, name: string, choices: Iterable<string>): Problem {
  return invalidInput([{ path, message: `There is no ${kind} ${quote(name)}. ${adviseChoices(name, [...choices])}` }]);
}

/** The binding as a Run that was admitted now would have it. Any binding that cannot be resolved refuses the Run. */
async function admittedBinding(scope: TenantScope, caller: Caller, name: string): Promise<Binding> {
  const pins = await resolvePins(scope, caller);
  const pin = own(pins, name);
  if (!pin) throw unknown("/binding", "binding", name, Object.keys(pins));
  return (await readBinding(scope, caller.ids, name, pin))[0];
}

async function requireCallable({ db }: TenantScope, { stop, connection: { id, name } }: Binding): Promise<void> {
  if (stop) throw problemOf(stop);
  if (await db.connection.count({ where: { id, needsAuthorization: true } })) throw new NeedsAuthorization(name);
}

async function judgeOperation(found: Finding[], caller: Caller, binding: Binding, question: Question): Promise<void> {
  const [resourceKey = "", ...rest] = question.operation.split(".");
  const resource = binding.app.resources.get(resourceKey);
  if (!resource) throw unknown("/operation", "Resource", resourceKey, binding.app.resources.keys());
  const operation = await attempt(
    found,
    "operation",
    () => operationOf(resource, rest.join(".")),
    ({ name, effect }) => `The deployed Contract supports ${name}, whose effect is ${effect}.`,
  );
  if (!operation) return;

  const tool = question.tool ?? null;
  const { manifest } = caller.deployment;
  await attempt(
    found,
    "tool",
    () => enforceToolLimits({ caller, run: { manifest }, tool }, binding, operation),
    () =>
      manifest.tools.some(({ name }) => name === tool) ? `Tool "${tool}" may call it.` : "No Tool limits this call.",
  );
  found.push(...checksFor(caller, binding, resource, operation));
  await attempt(
    found,
    "templates",
    () => [contextFor(binding.connection, caller), endpointFor(binding.connection, caller, 0)],
    () => "The Connection's context and headers have every value that they need.",
  );
  if (operation.effect !== "read-only")
    found.push({
      name: "approval",
      ok: null,
      detail: "A write becomes a Plan, which a person or a rule must approve.",
    });
  found.push({ name: "app_consent", ok: null, detail: "The App checks its own permissions when it is called." });
}

/** Takes a call through the code that would enforce it, without admitting a Run or calling the App. */
export async function explainCall(
  scope: TenantScope & Requirement,
  ids: CallerIds,
  question: Question,
): Promise<Explanation> {
  const checks: Finding[] = [];
  const caller = await attempt(
    checks,
    "caller",
    () => enabledCaller(scope, ids),
    ({ agent, principal }) => `Agent "${agent.name}" is enabled, and may act for ${principal.email}.`,
  );
  const binding =
    caller &&
    (await attempt(
      checks,
      "binding",
      () => admittedBinding(scope, caller, question.binding),
      ({ name, connection }) => `Binding "${name}" uses the Connection "${connection.name}".`,
    ));
  if (caller && binding) {
    await attempt(
      checks,
      "connection",
      () => requireCallable(scope, binding),
      () => "The Connection and its App are enabled.",
    );
    await judgeOperation(checks, caller, binding, question);
  }
  return { allowed: checks.every(({ ok }) => ok !== false), checks };
}
