import type { CheckName } from "@/lib/calls/subject";

export const CHECK_TITLES: Record<CheckName, string> = {
  caller: "The agent and whom it acts for",
  binding: "The binding",
  connection: "The Connection",
  operation: "The Contract",
  tool: "The Tool's limits",
  agent_permission: "Permission to use agents",
  readable: "Permission to read the Resource",
  operation_permission: "Permission for the operation",
  policy: "The agent's Policies",
  templates: "The Connection's context and headers",
  approval: "Approval",
  app_consent: "The App's own permissions",
  run: "The Run",
  resource: "The Resource's name",
  input: "The arguments",
};
