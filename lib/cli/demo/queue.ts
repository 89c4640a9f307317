import type { Api } from "@/lib/cli/api-client";
import { type Cast, comment, type Note, propose, resource, update } from "./cast";

/** The notes before these are written out in full, and the other scenes use them. */
const FIRST_ROUTINE_NOTE = 13;
/** Where in the batch the agent drops a note's tags by mistake, for the reviewer to find. */
const MISTAKES = [11, 29, 54];

async function tidyUp({ librarian, decide }: Cast): Promise<void> {
  const { records } = await librarian<{ records: Note[] }>("POST", "/tools/data_query", { resource, limit: 200 });
  const open = records.filter((note) => note.id >= FIRST_ROUTINE_NOTE && note.status !== "approved");
  const abandoned = open.filter((note) => note.status === "draft" && note.author === "editor" && note.body === "");

  const deletes = abandoned.map(({ id }) => ({ resource, operation: "delete", id: String(id) }));
  const clearing = await propose(librarian, "These drafts are empty, and nobody has touched them for weeks.", deletes);
  await decide(clearing, "approve", "I asked the teams, and none of them needs these.");

  const retags = open
    .filter((note) => !abandoned.includes(note))
    .map(({ id, tags }, at) => update(id, { tags: [...(MISTAKES.includes(at) ? [] : tags), "routine"] }));
  const reason = "Tag recurring team meetings as routine, so that the digest can leave them out.";
  await propose(librarian, reason, retags, "continue");
}

async function writeUp(assistant: Api): Promise<void> {
  const created = { $step: 0, path: "/id" };
  const input = {
    title: "Certificate renewal follow-up",
    body: "All 14 certificates now renew automatically. Paging is live for the payment proxy, and the other services follow next week.",
    attendees: [{ name: "Platform team" }, { name: "Payments team" }],
    tags: ["incident", "payments"],
  };
  await propose(assistant, "Write up today's follow-up and send it for review.", [
    { resource, operation: "create", input },
    comment(created, "Follows up on the checkout outage review."),
    { resource, action: "submit", id: created },
  ]);
}

async function correct(assistant: Api): Promise<void> {
  const { record } = await assistant<{ record: Note }>("POST", "/tools/data_detail", { resource, id: "1" });
  const body = record.body
    .replace("38 minutes", "41 minutes")
    .replace("About 410 orders", "In all, 436 orders")
    .replace("14 days", "30 days");
  const changes = { title: "Checkout outage review: expired certificate", body, tags: [...record.tags, "postmortem"] };
  await propose(assistant, "Bring the figures in line with the final incident timeline.", [update(1, changes)]);
}

/** The Plans that wait for whoever signs in. */
export async function playQueue(cast: Cast): Promise<void> {
  await propose(cast.assistant, "Say in the title what was decided.", [
    update(2, { title: "Pricing page: define a seat" }),
  ]);
  await cast.editInApp(2, { title: "Pricing page rewrite, with Design's two versions" });
  await tidyUp(cast);
  await writeUp(cast.assistant);
  await correct(cast.assistant);
}
