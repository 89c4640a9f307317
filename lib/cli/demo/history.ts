import type { PlanView } from "@/lib/plans/views/schemas";
import { awaitEnd, type Cast, comment, propose, update } from "./cast";

/** Plans that have ended, one in each way that is worth seeing. */
export async function playHistory({ assistant, librarian, decide, editInApp, dropNextWrite }: Cast): Promise<void> {
  async function carryOut(plan: PlanView): Promise<void> {
    await decide(plan, "approve");
    await awaitEnd(assistant, plan);
  }

  const attendees = [{ name: "Office manager" }, { name: "IT lead" }];
  await carryOut(await propose(assistant, "You asked me to add who was there.", [update(4, { attendees })]));

  // A standing approval lets a comment through, and a rule rejects the making public of a private note.
  const question = comment("5", "Is the release date still Thursday?");
  await awaitEnd(assistant, await propose(assistant, "Ask before the reminder goes out.", [question]));
  await propose(librarian, "The digest leaves this note out.", [update(9, { private: false })]);

  const shortened = await propose(librarian, "Shorter titles read better in lists.", [
    update(10, { title: "DB plan" }),
  ]);
  await decide(shortened, "reject", "People search for “database”. Keep the title.");

  // Someone edits the record between proposal and approval, so the Step is stale.
  const overtaken = await propose(assistant, "Titles should say what was decided.", [
    update(4, { title: "Office move: Friday afternoon, one crate each" }),
    update(3, { title: "Support backlog: invoice downloads first" }),
  ]);
  await editInApp(3, { title: "Support backlog triage, second round" });
  await carryOut(overtaken);

  // The App hangs up on the request, so nobody knows whether it will yet be applied.
  const lost = await propose(assistant, "Tag it for the quarterly report.", [
    update(3, { tags: ["support", "invoices"] }),
  ]);
  dropNextWrite();
  await carryOut(lost);
}
