import { notesContract } from "@/examples/notes/contract";
import { crnOf } from "@/lib/bindings/crn";
import type { Json, JsonObject } from "@/lib/platform/json";

export const DEMO = {
  tenant: "acme",
  password: "countersign-demo",
  owner: "owner@example.com",
  approver: "approver@example.com",
  writer: "writer@example.com",
  editor: "editor@example.com",
  /** The customer who has no Connection yet. */
  unconnected: "umbrella",
} as const;

export function demoConfiguration(notes: { url: string; token: string }): Json {
  const crn = crnOf(DEMO.tenant, "notes");
  const agent = { policies: ["notes-access"], bindings: { notes: { crn } } };
  const connectionTo = (entity: string): JsonObject => ({
    app: "notes",
    base_url: notes.url,
    secret: { type: "bearer", token: notes.token },
    context: { legalEntity: { public_id: entity } },
    headers: { "X-Acting-User": "{principal.attributes.login}" },
  });
  const connected = Object.entries({ globex: "le_globex", initech: "le_main" });
  return {
    apps: [notesContract as unknown as Json],
    customers: [
      { key: "globex", name: "Globex" },
      { key: "initech", name: "Initech" },
      { key: DEMO.unconnected, name: "Umbrella" },
    ],
    connections: [
      { ...connectionTo("le_main"), name: "notes" },
      ...connected.map(([customer, entity]) => ({ ...connectionTo(entity), name: `notes-${customer}`, customer })),
    ],
    assignments: connected.map(([owner]) => ({
      key: "customer-notes",
      scope: "customer",
      owner,
      crn: `notes-${owner}`,
    })),
    roles: [{ name: "note-taker", permissions: ["agent.data.read", "agent.data.write", "notes.*"] }],
    members: [
      { email: DEMO.owner, roles: ["owner"], attributes: { login: "editor" } },
      { email: DEMO.approver, roles: ["approver"], attributes: { login: "reviewer" } },
      { email: DEMO.writer, roles: ["note-taker"], attributes: { login: "writer" } },
      { email: DEMO.editor, roles: ["note-taker"], attributes: { login: "editor" } },
    ],
    policies: [
      { name: "notes-access", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] },
      {
        name: "customer-notes-access",
        statements: [
          { effect: "allow", connections: ["notes-*"], operations: ["*.list", "*.detail", "comment.create"] },
        ],
      },
    ],
    agents: [
      { ...agent, name: "assistant", description: "Helps people write up their meetings." },
      { ...agent, name: "librarian", description: "Keeps tags tidy and clears out abandoned drafts." },
      {
        name: "support",
        description: "Answers each customer from their own notes.",
        policies: ["customer-notes-access"],
        bindings: { notes: { app: "notes", scope: "customer", key: "customer-notes" } },
      },
    ],
    rules: [
      {
        name: "comments-pass",
        connections: [crn],
        operations: ["comment.create"],
        when: "size(input.body) < 500",
        outcome: "approve",
      },
      {
        name: "private-stays-private",
        operations: ["note.update"],
        when: "record.private && has(input.private) && !input.private",
        outcome: "reject",
      },
      {
        name: "two-for-deletes",
        operations: ["note.delete"],
        outcome: "review",
        approvals: 2,
        exclude_principal: true,
      },
    ],
  };
}
