import { z } from "zod";
import type { Binding } from "@/lib/bindings/run";
import { aggregateRecords } from "@/lib/calls/aggregate-records";
import type { CallContext } from "@/lib/calls/context";
import { previewAction } from "@/lib/calls/preview-action";
import { type BoundOperation, isStandard, operationOf, resolveOperation, resolveResource } from "@/lib/calls/resolve";
import { type Signature, signatureOf } from "@/lib/calls/signature";
import { asFullName } from "@/lib/calls/subject";
import { fixedParams } from "@/lib/calls/target";
import type { Operation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { filterKeys } from "@/lib/contract/values";
import { idsSchema, reasonSchema, whereSchema } from "@/lib/plans/item";
import { pendingSchema } from "@/lib/plans/views/pending";
import { planViewSchema } from "@/lib/plans/views/schemas";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { invalidInput, Problem, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { jsonObjectSchema, jsonSchema, text } from "@/lib/platform/schemas";
import { keepResult } from "./handles";
import { dataAggregate, dataDetail, dataPreview, dataQuery, detailWithPending, queryWithPending } from "./read-tools";
import { inRun, type ToolContext } from "./tool";
import { dataAction, dataMutate, proposeAndReport, single } from "./write-tools";

export const invocationSchema = z.strictObject({
  resource: z.string().describe("A CRN of the Run, or that Connection's name."),
  operation: z
    .string()
    .regex(/^[^.]+\.[^.]+$/, 'Must be a full name such as "note.update", with no App or binding before it.'),
  arguments: jsonObjectSchema.optional().describe("Flat: the id, the parent's parameters and the input's fields."),
  tool: text(100).nullish().describe("The Tool of the manifest that makes this call."),
  dedupe_key: z.string().nullish(),
  reason: reasonSchema.nullish().describe("Why, for the person who reviews a write."),
  replaces: text(100).nullish().describe("The id of the caller's own awaiting Plan, which this write corrects."),
  ids: idsSchema.nullish(),
  where: whereSchema.nullish(),
  aggregate: z.boolean().nullish().describe("With a list: count and sum, by the arguments of data_aggregate."),
  timeout_ms: z
    .int()
    .min(0)
    .nullish()
    .describe("How long to wait for a Plan to end, 25 s at most. It cancels nothing."),
  durable: z.boolean().nullish().describe("Whether to give a handle, by which another process can take the call up."),
});

export const outcomeSchema = z.object({
  result: jsonSchema.optional(),
  plan: planViewSchema.optional(),
  handle: z.string().optional(),
  ...pendingSchema.shape,
});
type Outcome = z.input<typeof outcomeSchema>;

function bindingFor({ run, tool }: CallContext, crn: string): Binding {
  const bindings = [...run.bindings.values()].filter(
    (binding) => binding.crn === crn || binding.connection.name === crn,
  );
  // Two bindings may use one Connection. A Tool means the one that it needs.
  const needs = run.manifest.tools.find(({ name }) => name === tool)?.needs ?? [];
  const binding = bindings.find(({ name }) => needs.some((need) => need.binding === name)) ?? bindings[0];
  if (binding) return binding;
  throw new Problem("not_found", 'This CRN is not one of the Run\'s. Use one of its "resources".');
}

/** Here an operation has its full name and need not be an action, so the choices differ from those of `data_action`. */
function operationFor(context: CallContext, binding: Binding, name: string): BoundOperation {
  const [resourceKey, key = ""] = name.split(".");
  context.subject.operation = asFullName(name);
  const bound = resolveResource(context, `${binding.name}.${resourceKey}`);
  if (isStandard(key) || bound.resource.actions.has(key)) return resolveOperation(context, bound.name, key);
  const choices = supportedOperations(bound.resource).map((each) => each.name);
  const message = `There is no operation ${quote(name)}. ${adviseChoices(name, choices)}`;
  throw new Problem("unsupported_operation", message, { issues: [{ path: "/operation", message }] });
}

/** The tools would advise a "parent" object, which among flat arguments is a field like any other. */
function requireParent({ binding, operation }: BoundOperation, parent: JsonObject): void {
  const fixed = fixedParams(binding);
  const issues = operation.parentParams
    .filter((name) => own(parent, name) === undefined && !fixed.includes(name))
    .map((name) => ({
      path: pointer("arguments", name),
      message: `Missing. ${operation.name} needs "${name}" among its arguments.`,
    }));
  if (issues.length > 0) throw invalidInput(issues);
}

/** Sorts flat arguments into those of the tool that is the other spelling of this call. */
function unflatten(bound: BoundOperation, flat: JsonObject): JsonObject {
  const { name, operation } = bound;
  const isParent = (key: string): boolean => operation.parentParams.includes(key);
  const isId = (key: string): boolean => key === "id" && operation.takesId;
  const takesInput = operation.kind !== "list" && operation.kind !== "detail";
  // A list or a detail takes the arguments of its tool, and "parent" is one of them.
  const parent = { ...(!takesInput && isObject(flat.parent) && flat.parent), ...filterKeys(flat, isParent) };
  requireParent(bound, parent);
  const address = { resource: name, parent, ...filterKeys(flat, isId) };
  const rest = filterKeys(flat, (key) => !isParent(key) && !isId(key));
  if (!takesInput) return { ...rest, ...address };
  const input = isObject(rest.input) ? { ...filterKeys(rest, (key) => key !== "input"), ...rest.input } : rest;
  return { ...address, input, [operation.kind === "action" ? "action" : "operation"]: operation.key };
}

type Invocation = z.output<typeof invocationSchema>;

/** A detail's result is the bare record, so `pending` goes beside it. */
async function read(
  context: CallContext,
  { operation }: BoundOperation,
  { aggregate }: Invocation,
  args: JsonObject,
): Promise<Outcome & { result: Json }> {
  if (aggregate) return { result: await aggregateRecords(context, dataAggregate.parse(context, args)) };
  if (operation.kind === "list") return { result: await queryWithPending(context, dataQuery.parse(context, args)) };
  if (operation.kind !== "detail") return { result: await previewAction(context, dataPreview.parse(context, args)) };
  const { record, ...pending } = await detailWithPending(context, dataDetail.parse(context, args));
  return { result: record, ...pending };
}

function requireFitting({ name, kind, effect }: Operation, call: Invocation): void {
  const ofWrites = effect === "read-only" ? (["ids", "where", "replaces"] as const) : [];
  const unfit = [...ofWrites, ...(kind === "list" ? [] : (["aggregate"] as const))].filter((key) => call[key]);
  if (unfit.length === 0) return;
  throw invalidInput(unfit.map((key) => ({ path: `/${key}`, message: `${name} does not take this. Leave it out.` })));
}

export async function invoke(toolContext: ToolContext, call: Invocation): Promise<Outcome> {
  const context = await inRun(toolContext, call.tool);
  const bound = operationFor(context, bindingFor(context, call.resource), call.operation);
  requireFitting(bound.operation, call);
  const args = unflatten(bound, call.arguments ?? {});

  if (bound.operation.effect === "read-only") {
    const outcome = await read(context, bound, call, args);
    return { ...outcome, handle: call.durable ? await keepResult(context, bound, outcome.result) : undefined };
  }
  const proposal = single({
    ...(bound.operation.kind === "action" ? dataAction : dataMutate).parse(context, args),
    ids: call.ids ?? undefined,
    where: call.where ?? undefined,
    reason: call.reason ?? undefined,
    dedupe_key: call.dedupe_key ?? undefined,
    replaces: call.replaces ?? undefined,
  });
  const plan = await proposeAndReport(context, proposal, call.timeout_ms ?? 0);
  // A Plan is durable as it is, so its id is its handle.
  return { plan, handle: call.durable ? plan.id : undefined };
}

/** An operation as the Run's pinned catalog has it. Like `data_describe`, it needs only a readable Resource. */
export async function describeOperation(
  toolContext: ToolContext,
  bindingName: string,
  name: string,
): Promise<Signature> {
  const [resourceKey, ...key] = name.split(".");
  const { binding, resource } = resolveResource(await inRun(toolContext), `${bindingName}.${resourceKey}`);
  return signatureOf(resource, operationOf(resource, key.join(".")), { always: fixedParams(binding) });
}
