import { type Api, apiAt } from "./api.js";
import type { Context } from "./context.js";
import { CountersignError } from "./error.js";
import { awaitEnd, handleOf, type Outcome, settle } from "./handle.js";
import { enforceLimits } from "./limits.js";
import { checkArguments } from "./schema.js";
import type { ToolLimits } from "./tool.js";
import type { Aggregate, BindingTypes, InvokeOptions, Plan, Signature, WaitOptions, Where } from "./types.js";

export interface ConnectOptions {
  /** The gateway's address. */
  url: string;
  /** An agent token. */
  token: string;
  /** The id of a Run to take up. Left out: a new one is admitted. */
  run?: string;
}

interface Run {
  readonly api: Api;
  readonly id: string;
  readonly resources: Readonly<Record<string, string>>;
  /** A Run's catalog is pinned, so these stay true. */
  readonly signatures: Map<string, Signature>;
}

async function describe({ api, id, signatures }: Run, binding: string, operation: string): Promise<Signature> {
  const path = `/runs/${id}/bindings/${encodeURIComponent(binding)}/operations/${encodeURIComponent(operation)}`;
  const signature = signatures.get(path) ?? (await api<Signature>(path));
  signatures.set(path, signature);
  return signature;
}

/** `tools` are those that are running, innermost first. A Tool that runs another gains nothing by it. */
function contextOf(run: Run, tools: readonly ToolLimits[], defaults: WaitOptions): Context {
  const { api, id, resources } = run;

  async function send(
    resource: string,
    operation: string,
    args: object,
    options: InvokeOptions,
    mode: { durable?: boolean; aggregate?: boolean; ids?: readonly string[]; where?: Where } = {},
  ): Promise<Outcome> {
    const bindings = Object.keys(resources).filter((name) => resources[name] === resource);
    const [binding] = bindings;
    if (binding === undefined) {
      throw new CountersignError(
        "not_found",
        `Give one of ctx.resources as the resource. This Run has: ${Object.keys(resources).join(", ")}.`,
      );
    }
    const needed = mode.where ? [operation, `${operation.split(".")[0]}.list`] : [operation];
    for (const tool of tools)
      for (const each of needed) enforceLimits(tool, bindings, await describe(run, binding, each));
    const { dedupeKey: dedupe_key, reason, replaces, signal } = options;
    const call = { resource, operation, arguments: args, tool: tools[0]?.name, dedupe_key, reason, replaces, ...mode };
    return api(`/runs/${id}/invoke`, call, signal);
  }

  return Object.freeze<Context>({
    run: id,
    resources,
    async invoke<Result>(resource: string, operation: string, args: object = {}, given: InvokeOptions = {}) {
      const options = {
        ...given,
        timeoutMs: given.timeoutMs ?? defaults.timeoutMs,
        signal: given.signal ?? defaults.signal,
      };
      return (await settle(api, await send(resource, operation, args, options), options)) as Result;
    },
    async invokeAsync<Result>(resource: string, operation: string, args: object = {}, given: InvokeOptions = {}) {
      const { handle = "" } = await send(resource, operation, args, { ...defaults, ...given }, { durable: true });
      return handleOf<Result>(api, handle);
    },
    async aggregate(resource, list, args = {}, given = {}) {
      return (await send(resource, list, args, { ...defaults, ...given }, { aggregate: true })).result as Aggregate;
    },
    async detail<Result>(resource: string, detail: string, args: object, given: WaitOptions = {}) {
      if (!detail.endsWith(".detail"))
        throw new CountersignError("invalid_input", 'Name a detail, such as "note.detail".');
      const { result, pending } = await send(resource, detail, args, { ...defaults, ...given });
      return { record: result as Result, ...(pending && { pending }) };
    },
    async proposeMany(resource, operation, records, args = {}, given = {}) {
      return (await send(resource, operation, args, { ...defaults, ...given }, records)).plan as Plan;
    },
    async waitFor(planId, given = {}) {
      const options = { ...defaults, ...given };
      const { plan } = await api<{ plan: Plan }>("/tools/plan_status", { plan_id: planId }, options.signal);
      return awaitEnd(api, plan, options);
    },
    handle: (handle) => handleOf(api, handle),
    async runTool(tool, args, options) {
      const checked = await checkArguments(tool.name, tool.schema, args);
      return tool.run(checked, contextOf(run, [tool, ...tools], { ...defaults, ...options }));
    },
    describe: (binding, operation) => describe(run, binding, operation),
  });
}

/** Admits a Run, or takes one up. `Bindings` is the type that `countersign types` writes. */
export async function connect<Bindings extends BindingTypes = BindingTypes>({
  url,
  token,
  run,
}: ConnectOptions): Promise<Context<Bindings>> {
  const api = apiAt(url, token);
  type Admitted = Pick<Run, "id" | "resources">;
  const { id, resources } = await (run
    ? api<Admitted>(`/runs/${encodeURIComponent(run)}`)
    : api<Admitted>("/runs", {}));
  return contextOf(
    { api, id, resources: Object.freeze(resources), signatures: new Map() },
    [],
    {},
  ) as Context<Bindings>;
}
