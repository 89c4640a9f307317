export { type ConnectOptions, connect } from "./connect";
export type { Context } from "./context";
export { CountersignError, type ErrorCode, type Issue } from "./error";
export { opTool, opTools } from "./op-tools";
export type { Schema } from "./schema";
export { defineTool, type ManifestEntry, manifestEntries, type Need, type Tool } from "./tool";
export type {
  BindingTypes,
  Crn,
  Effect,
  Handle,
  InvokeOptions,
  JsonSchema,
  Plan,
  Signature,
  Status,
  Step,
  WaitOptions,
} from "./types";
