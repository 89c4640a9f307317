export { type ConnectOptions, connect } from "./connect.js";
export type { Context, Need, Tool } from "./context.js";
export { CountersignError, type ErrorCode, type Issue } from "./error.js";
export { opTool, opTools } from "./op-tools.js";
export type { Schema } from "./schema.js";
export { defineTool, type ManifestEntry, manifestEntries } from "./tool.js";
export type {
  Aggregate,
  AggregateArguments,
  BindingTypes,
  Crn,
  Effect,
  Handle,
  InvokeOptions,
  JsonSchema,
  PendingStep,
  Plan,
  Records,
  Signature,
  Status,
  Step,
  WaitOptions,
  Where,
} from "./types.js";
