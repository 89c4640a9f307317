import type { RunningNotes } from "@/examples/notes/server";
import { type Api, apiClient } from "@/lib/cli/api-client";
import type { RunningServer } from "@/lib/cli/server";
import type { Cast } from "./cast";
import { DEMO, demoConfiguration } from "./configuration";
import { playHistory } from "./history";
import { playQueue } from "./queue";

type Issued = { token: string };

/** Sets the tenant up through the API, as an operator would, plays the scenes, and gives the assistant's token. */
export async function seed({ url, services }: RunningServer, notes: RunningNotes, notesToken: string): Promise<string> {
  const { tenant, password } = DEMO;
  const base = `/tenants/${tenant}`;
  const anyone = apiClient(url);
  const setup = { setup_token: services.config.setupToken, email: DEMO.owner, password, tenant, tenant_name: "Acme" };
  const owner = apiClient(url, (await anyone<Issued>("POST", "/setup", setup)).token);
  await owner("POST", `${base}/apply`, demoConfiguration({ url: notes.url, token: notesToken }));

  async function join(email: string): Promise<Api> {
    const { invitation_token } = await owner<{ invitation_token: string }>("POST", `${base}/invitations`, { email });
    return apiClient(url, (await anyone<Issued>("POST", "/invitations/accept", { invitation_token, password })).token);
  }
  const tokenFor = async (agent: string, principal: string, customer: string | null = null): Promise<string> =>
    (await owner<Issued>("POST", `${base}/agents/${agent}/tokens`, { principal, customer })).token;

  const approver = await join(DEMO.approver);
  await join(DEMO.writer);
  // Overview then has something to mend.
  await tokenFor("support", DEMO.writer, DEMO.unconnected);
  const assistantToken = await tokenFor("assistant", DEMO.writer);
  const cast: Cast = {
    assistant: apiClient(url, assistantToken),
    librarian: apiClient(url, await tokenFor("librarian", DEMO.editor)),
    decide: ({ id, hash }, verdict, comment) =>
      approver("POST", `${base}/plans/${id}/decision`, { verdict, hash, comment: comment ?? null }),
    editInApp: (id, changes) =>
      fetch(`${notes.url}/api/le_main/notes/${id}`, {
        method: "PATCH",
        headers: { authorization: `Bearer ${notesToken}`, "content-type": "application/json" },
        body: JSON.stringify(changes),
      }),
    dropNextWrite: notes.dropNextWrite,
  };
  await playHistory(cast);
  await playQueue(cast);
  return assistantToken;
}
