import { manifestEntries } from "countersign/sdk";
import { notesContract } from "../notes/contract";
import { tools } from "./tools";

const PRINCIPAL = "support@example.com";
const CUSTOMERS = [
  { key: "initech", name: "Initech", attributes: { entity: "le_main" } },
  { key: "globex", name: "Globex", attributes: { entity: "le_globex" } },
];

type Gateway = { url: string; tenant: string; token: string };

function configuration(notes: { url: string; token: string }): object {
  const operations = ["note.list", "note.detail", "comment.list", "comment.create"];
  return {
    apps: [notesContract],
    customers: CUSTOMERS,
    // Real customers would each give their own key, through a connect link.
    connections: CUSTOMERS.map(({ key }) => ({
      name: `support-${key}`,
      app: "notes",
      customer: key,
      base_url: notes.url,
      secret: { type: "bearer", token: notes.token },
      context: { legalEntity: { public_id: "{customer.attributes.entity}" } },
    })),
    assignments: CUSTOMERS.map(({ key }) => ({
      key: "support-notes",
      scope: "customer",
      owner: key,
      crn: `support-${key}`,
    })),
    roles: [{ name: "support", permissions: ["agent.data.*", "notes.note.read", "notes.comment.*"] }],
    members: [{ email: PRINCIPAL, roles: ["support"] }],
    policies: [{ name: "support", statements: [{ effect: "allow", connections: ["support-*"], operations }] }],
    agents: [
      {
        name: "support",
        policies: ["support"],
        bindings: { notes: { app: "notes", scope: "customer", key: "support-notes" } },
        tools_only: true,
        tools: manifestEntries(tools),
      },
    ],
  };
}

async function post({ url, tenant, token }: Gateway, path: string, body: object): Promise<{ token: string }> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(`${url}/api/v1/tenants/${tenant}${path}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

/** Deploys the agent, and gives a token that lasts an hour for each customer, by name. */
export async function setUpSupport(
  gateway: Gateway,
  notes: { url: string; token: string },
): Promise<Map<string, string>> {
  await post(gateway, "/apply", configuration(notes));
  const tokens = new Map<string, string>();
  for (const { key, name } of CUSTOMERS) {
    const issued = await post(gateway, "/agents/support/tokens", {
      principal: PRINCIPAL,
      customer: key,
      expires_in: 3600,
    });
    tokens.set(name, issued.token);
  }
  return tokens;
}
