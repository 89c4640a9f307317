import type { Api } from "@/lib/cli/api-client";
import type { PlanView } from "@/lib/plans/view-schemas";
import type { Json, JsonObject } from "@/lib/platform/json";

/** The two agents, a member who approves, and a person who works in the App itself. */
export interface Cast {
  readonly assistant: Api;
  readonly librarian: Api;
  readonly approve: (plan: PlanView) => Promise<unknown>;
  readonly editInApp: (id: number, changes: JsonObject) => Promise<unknown>;
}

type Note = { id: number; title: string; body: string; tags: string[]; status: string };

const resource = "notes.note";

async function propose(agent: Api, tool: string, args: Json): Promise<PlanView> {
  return (await agent<{ plan: PlanView }>("POST", `/tools/${tool}`, args)).plan;
}

async function carryOut({ assistant, approve }: Cast, plan: PlanView): Promise<void> {
  await approve(plan);
  await assistant("POST", "/tools/plan_status", { plan_id: plan.id, wait_ms: 20_000 });
}

function update(agent: Api, id: number, input: JsonObject, reason: string): Promise<PlanView> {
  return propose(agent, "data_mutate", { resource, operation: "update", id: String(id), input, reason });
}

async function history(cast: Cast): Promise<void> {
  const { assistant } = cast;
  await carryOut(
    cast,
    await update(
      assistant,
      4,
      { attendees: [{ name: "Office manager" }, { name: "IT lead" }] },
      "You asked me to add who was there.",
    ),
  );
  const overtaken = await update(
    assistant,
    3,
    { title: "Support backlog: invoice downloads first" },
    "The title should say what was decided.",
  );
  await cast.editInApp(3, { title: "Support backlog triage, second round" });
  await carryOut(cast, overtaken);
}

async function retagging(librarian: Api): Promise<void> {
  const { records } = await librarian<{ records: Note[] }>("POST", "/tools/data_query", { resource, limit: 200 });
  const open = records.filter((note) => note.id > 12 && note.status !== "approved");
  const [abandoned, ...rest] = open.toSorted((a, b) => Number(a.status !== "draft") - Number(b.status !== "draft"));
  const items = rest.map(({ id, tags }) => ({
    resource,
    operation: "update",
    id: String(id),
    input: { tags: [...tags, "routine"] },
  }));
  await propose(librarian, "data_mutate_batch", {
    items,
    on_error: "continue",
    reason: "Tag recurring team meetings as routine, so that the digest can leave them out.",
  });
  await propose(librarian, "data_mutate", {
    resource,
    operation: "delete",
    id: String(abandoned?.id),
    reason: "This draft looks abandoned.",
  });
}

async function writingUp(assistant: Api): Promise<void> {
  const created = { $step: 0, path: "/id" };
  const input = {
    title: "Certificate renewal follow-up",
    body: "All 14 certificates now renew automatically. Paging is live for the payment proxy, and the other services follow next week.",
    attendees: [{ name: "Platform team" }, { name: "Payments team" }],
    tags: ["incident", "payments"],
  };
  const items: Json[] = [
    { resource, operation: "create", input },
    {
      resource: "notes.comment",
      operation: "create",
      parent: { note: created },
      input: { body: "Follows up on the checkout outage review." },
    },
    { resource, action: "submit", id: created },
  ];
  await propose(assistant, "data_mutate_batch", {
    items,
    reason: "Write up today's follow-up and send it for review.",
  });

  const { record } = await assistant<{ record: Note }>("POST", "/tools/data_detail", { resource, id: "1" });
  const body = record.body
    .replace("38 minutes", "41 minutes")
    .replace("About 410 orders", "In all, 436 orders")
    .replace("14 days", "30 days");
  const changes = { title: "Checkout outage review: expired certificate", body, tags: [...record.tags, "postmortem"] };
  await update(assistant, 1, changes, "Bring the figures in line with the final incident timeline.");
}

/** Everything in the demo's queue is proposed through the agents' own tools. */
export async function playScenes(cast: Cast): Promise<void> {
  await history(cast);
  await retagging(cast.librarian);
  await writingUp(cast.assistant);
}
