import { z } from "zod";
import type { Requirement } from "@/lib/access/sso/requirement";
import { callerStop } from "@/lib/bindings/admit";
import { type Caller, type CallerIds, loadCaller } from "@/lib/bindings/caller";
import type { CallerScope } from "@/lib/bindings/caller-rows";
import { contextFor, endpointFor } from "@/lib/bindings/connection";
import {
  connectionTroubles,
  type HealthContext,
  loadConnectionStates,
  toolsPausedOn,
} from "@/lib/bindings/connection-health";
import { resolvePins } from "@/lib/bindings/pins";
import { type Binding, presentBindings, problemOf } from "@/lib/bindings/run";
import { isAppsToRefuse } from "@/lib/bindings/trouble";
import type { Operation } from "@/lib/contract/catalog";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { TenantScope } from "@/lib/platform/database/database";
import { invalidInput, Problem } from "@/lib/platform/errors";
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
  allowed: z
    .boolean()
    .describe(
      "Whether the gateway would send the read or take the write for review, and the App is not expected to refuse its credential.",
    ),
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

async function enabledCaller(scope: CallerScope & Requirement, ids: CallerIds): Promise<Caller> {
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
  const bindings = await presentBindings(scope, caller, resolvePins(caller));
  const binding = bindings.get(name);
  if (!binding) throw unknown("/binding", "binding", name, bindings.keys());
  return binding;
}

/** What is known of a binding's Connection: why the gateway would refuse, why the App would, and the paused tools. */
type Known = { obstacle: string | undefined; doubt: string | undefined; paused: readonly string[] };

async function knownOf(context: HealthContext, { stop, connection, app }: Binding): Promise<Known> {
  const states = await loadConnectionStates(context.db, { id: connection.id });
  const troubles = states.flatMap((state) => connectionTroubles(context, state, app));
  return {
    obstacle: (stop ?? troubles.find((each) => !isAppsToRefuse(each) && each.code !== "tools_paused"))?.detail,
    doubt: troubles.find(isAppsToRefuse)?.detail,
    paused: states.flatMap((state) => toolsPausedOn(state, app)),
  };
}

function unlessPaused(operation: Operation, { paused }: Known): Operation {
  if (!operation.tool || !paused.includes(operation.tool)) return operation;
  const cure = "An owner must accept the change on the App's page, and deploy the agent with it.";
  throw new Problem(
    "unsupported_operation",
    `The server has changed the tool ${quote(operation.tool)}, so it is paused. ${cure}`,
  );
}

async function judgeOperation(
  found: Finding[],
  caller: Caller,
  binding: Binding,
  known: Known,
  question: Question,
): Promise<void> {
  const [resourceKey = "", ...rest] = question.operation.split(".");
  const resource = binding.app.resources.get(resourceKey);
  if (!resource) throw unknown("/operation", "Resource", resourceKey, binding.app.resources.keys());
  const operation = await attempt(
    found,
    "operation",
    () => unlessPaused(operationOf(resource, rest.join(".")), known),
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
  const detail = known.doubt ?? "The App checks its own permissions when it is called.";
  found.push({ name: "app_consent", ok: known.doubt ? false : null, detail });
}

/** Takes a call through the code that would enforce it, without admitting a Run or calling the App. */
export async function explainCall(scope: HealthContext, ids: CallerIds, question: Question): Promise<Explanation> {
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
    const known = await knownOf(scope, binding);
    const detail = known.obstacle ?? "The Connection and its App are enabled.";
    checks.push({ name: "connection", ok: known.obstacle === undefined, detail });
    await judgeOperation(checks, caller, binding, known, question);
  }
  return { allowed: checks.every(({ ok }) => ok !== false), checks };
}
