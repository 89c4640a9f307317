import { notesContract } from "@/examples/notes/contract";
import { startNotes } from "@/examples/notes/server";
import { Client } from "./client";
import { startRecorder } from "./recorder";
import type { Tenant } from "./tenant";

export const WRITER = "writer@example.com";
export const EDITOR = "editor@example.com";
export const APPROVER = "approver@example.com";
export const NOTES_TOKEN = "the-secret-of-the-notes-app";

/** The same Contract as another App. */
export function notesAs(key: string) {
  return { ...JSON.parse(JSON.stringify(notesContract).replaceAll('"notes.', `"${key}.`)), key };
}

export function notesConfiguration(tenant: Tenant, url: string) {
  const crn = tenant.crn("notes");
  return {
    apps: [notesContract],
    connections: [
      {
        name: "notes",
        app: "notes",
        base_url: url,
        secret: { type: "bearer", token: NOTES_TOKEN },
        context: { legalEntity: { public_id: "le_main" } },
        headers: { "X-Acting-User": "{principal.attributes.login}" },
      },
    ],
    roles: [{ name: "note-taker", permissions: ["agent.data.read", "agent.data.write", "notes.*"] }],
    members: [
      { email: WRITER, roles: ["note-taker"], attributes: { login: "writer" } },
      { email: EDITOR, roles: ["note-taker"], attributes: { login: "editor" } },
      { email: APPROVER, roles: ["approver"], attributes: { login: "reviewer" } },
    ],
    policies: [{ name: "notes-access", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "assistant", policies: ["notes-access"], bindings: { notes: { crn } } }],
  };
}

/** Connects a tenant to a notes App of its own, with the sample notes, behind a recorder. */
export async function connectNotes(tenant: Tenant) {
  const notes = await startNotes({ token: NOTES_TOKEN, seed: true });
  const app = await startRecorder(notes.url);
  const configuration = notesConfiguration(tenant, app.url);
  await tenant.apply(configuration);
  const agent = await tenant.agent("assistant", { principal: WRITER });
  return {
    /** What the gateway sent to the App. */
    app,
    /** The App itself, past the gateway and the recorder. */
    direct: new Client(notes.url, NOTES_TOKEN, "/api/le_main"),
    configuration,
    /** The assistant, acting for the writer, whose drafts are notes 1 to 4. */
    agent,
    async proposeUpdate(id: number, input: unknown, more = {}) {
      const call = { resource: "notes.note", operation: "update", id: String(id), input, ...more };
      return (await agent.call("data_mutate", call)).plan;
    },
    async close() {
      await app.close().finally(notes.close);
    },
  };
}

export type Notes = Awaited<ReturnType<typeof connectNotes>>;
