import type { Schema } from "./schema.js";
import type {
  Aggregate,
  AggregateArguments,
  BindingTypes,
  Crn,
  Effect,
  Handle,
  InvokeOptions,
  OperationTypes,
  PendingStep,
  PlainCrn,
  Plan,
  Records,
  Resources,
  Signature,
  WaitOptions,
} from "./types.js";

export interface Need {
  readonly binding: string;
  readonly kind: "service";
  /** Full names such as `note.list`, in which `*` matches any characters. */
  readonly ops: readonly string[];
}

export interface Tool<Args = unknown, Result = unknown, Bindings extends BindingTypes = BindingTypes> {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly schema: Schema<Args>;
  /** The riskiest effect of any operation that it invokes. */
  readonly maxEffect: Effect;
  readonly needs: readonly Need[];
  run(args: Args, ctx: Context<Bindings>): Result | Promise<Result>;
  /** For a Tool that the Run's catalog completes: gives it with that catalog's schema, description and effect. */
  resolve?(ctx: Pick<Context, "describe">): Promise<Tool<Args, Result, Bindings>>;
}

/** An agent's way into one Run. */
export interface Context<Bindings extends BindingTypes = BindingTypes> {
  /** The Run's id. Another process takes the Run up with `connect({ run })`. */
  readonly run: string;
  /** For each binding, the CRN accepted at admission. */
  readonly resources: Resources<Bindings>;

  /** Gives a read's result. For a write, it waits for approval and execution, and gives the Step's result. */
  invoke<Operations extends OperationTypes, Name extends keyof Operations>(
    resource: Crn<Operations>,
    operation: Name,
    args: Operations[Name]["arguments"],
    options?: InvokeOptions,
  ): Promise<Operations[Name]["result"]>;
  invoke<Result = unknown>(
    resource: PlainCrn,
    operation: string,
    args?: object,
    options?: InvokeOptions,
  ): Promise<Result>;

  /** Like `invoke`, but it does not wait for a write. */
  invokeAsync<Operations extends OperationTypes, Name extends keyof Operations>(
    resource: Crn<Operations>,
    operation: Name,
    args: Operations[Name]["arguments"],
    options?: InvokeOptions,
  ): Promise<Handle<Operations[Name]["result"]>>;
  invokeAsync<Result = unknown>(
    resource: PlainCrn,
    operation: string,
    args?: object,
    options?: InvokeOptions,
  ): Promise<Handle<Result>>;

  /** Counts and sums what a list, such as `note.list`, gives over all its pages. */
  aggregate(resource: string, list: string, args?: AggregateArguments, options?: WaitOptions): Promise<Aggregate>;

  /** Invokes a detail, and gives with the record your own writes to it that still wait. */
  detail<Result = unknown>(
    resource: string,
    detail: string,
    args: object,
    options?: WaitOptions,
  ): Promise<{ record: Result; pending?: PendingStep[] }>;

  /** Proposes the same write to many records as one Plan, and does not wait. */
  proposeMany(
    resource: string,
    operation: string,
    records: Records,
    args?: object,
    options?: Omit<InvokeOptions, "timeoutMs">,
  ): Promise<Plan>;

  /** Gives one of your Plans once it has ended, however it did. */
  waitFor(planId: string, options?: WaitOptions): Promise<Plan>;

  handle<Result = unknown>(id: string): Handle<Result>;

  /** Checks `args`, runs the Tool, and holds each of its invokes to its limits. `options` are their defaults. */
  runTool<Args, Result>(
    tool: Tool<Args, Result, Bindings> | Tool<Args, Result>,
    args: unknown,
    options?: WaitOptions,
  ): Promise<Result>;

  describe(binding: string, operation: string): Promise<Signature>;
}
