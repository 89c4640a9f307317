import { notesContract } from "@/examples/notes/contract";
import { crnOf } from "@/lib/bindings/crn";
import type { Json } from "@/lib/platform/json";

export const DEMO = {
  tenant: "acme",
  password: "countersign-demo",
  owner: "owner@example.com",
  approver: "approver@example.com",
  writer: "writer@example.com",
  editor: "editor@example.com",
} as const;

export function demoConfiguration(notes: { url: string; token: string }): Json {
  const crn = crnOf(DEMO.tenant, "notes");
  const agent = { policies: ["notes-access"], bindings: { notes: { crn } } };
  return {
    apps: [notesContract as unknown as Json],
    connections: [
      {
        name: "notes",
        app: "notes",
        base_url: notes.url,
        secret: { type: "bearer", token: notes.token },
        context: { legalEntity: { public_id: "le_main" } },
        headers: { "X-Acting-User": "{principal.attributes.login}" },
      },
    ],
    roles: [{ name: "note-taker", permissions: ["agent.data.read", "agent.data.write", "notes.*"] }],
    members: [
      { email: DEMO.owner, roles: ["owner"], attributes: { login: "editor" } },
      { email: DEMO.approver, roles: ["approver"], attributes: { login: "reviewer" } },
      { email: DEMO.writer, roles: ["note-taker"], attributes: { login: "writer" } },
      { email: DEMO.editor, roles: ["note-taker"], attributes: { login: "editor" } },
    ],
    policies: [{ name: "notes-access", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [
      { ...agent, name: "assistant", description: "Helps people write up their meetings." },
      { ...agent, name: "librarian", description: "Keeps tags tidy and clears out abandoned drafts." },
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
