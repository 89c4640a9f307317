import { SAMPLES, type Sample } from "./samples";
import type { Status } from "./schemas";
import type { LegalEntity, Store } from "./store";

const DAY_MS = 86_400_000;

const TEAMS = ["Platform", "Payments", "Mobile", "Design", "Support", "Sales", "Finance", "Data", "Security", "Web"];

const MEETINGS: readonly { name: string; tag: string; guest: string; outcome: string }[] = [
  { name: "weekly sync", tag: "sync", guest: "Team lead", outcome: "Two items are late, and neither blocks others." },
  { name: "sprint planning", tag: "planning", guest: "Product manager", outcome: "We took on less than last time." },
  { name: "retrospective", tag: "retro", guest: "Team lead", outcome: "Handovers cost us the most time." },
  { name: "roadmap review", tag: "planning", guest: "Product manager", outcome: "The top three goals stand." },
  { name: "budget check", tag: "budget", guest: "Controller", outcome: "Spending is 4% under the plan." },
  { name: "hiring update", tag: "people", guest: "Recruiter", outcome: "One offer is out and one role is on hold." },
  { name: "vendor review", tag: "vendors", guest: "Operations lead", outcome: "We will drop one unused tool." },
  { name: "risk review", tag: "policy", guest: "Legal counsel", outcome: "One risk was closed and none added." },
  { name: "metrics review", tag: "metrics", guest: "Analyst", outcome: "Response times improved again." },
  { name: "training plan", tag: "people", guest: "People team", outcome: "Each member picks one course." },
  { name: "customer feedback", tag: "research", guest: "Research lead", outcome: "Exports are the top request." },
  { name: "quarterly goals", tag: "planning", guest: "Director", outcome: "We kept four goals of the seven." },
  { name: "tooling review", tag: "tooling", guest: "IT lead", outcome: "The weekly report will be automated." },
  { name: "holiday cover", tag: "people", guest: "Team lead", outcome: "Every week has an owner and a backup." },
  { name: "documentation day", tag: "docs", guest: "Technical writer", outcome: "Nine pages are out of date." },
  { name: "access review", tag: "security", guest: "IT lead", outcome: "Three unused accounts will be closed." },
];

const NEXT_STEPS = [
  "The team lead sends a summary by Friday.",
  "We look at this again in two weeks.",
  "Open questions go to the next leadership meeting.",
];

// Seven long, so that it lines up with neither the teams nor the authors, and every mix of the three occurs.
const STATUSES: readonly Status[] = ["draft", "approved", "submitted", "approved", "draft", "rejected", "approved"];

/** Adds 172 notes: ids 1 to 142 in `le_main`, the rest in `le_globex`. Only dates and share secrets vary by run. */
export function seedNotes(store: Store): void {
  for (const [index, sample] of [...SAMPLES, ...routineMeetings()].entries()) {
    const heldAt = new Date(Date.now() - ((index + 1) * DAY_MS) / 2);
    add(store, index < 142 ? "le_main" : "le_globex", sample, heldAt);
  }
}

function routineMeetings(): Sample[] {
  return Array.from({ length: TEAMS.length * MEETINGS.length }, (_, index): Sample => {
    // Each round through the meetings starts one team later, so every pair occurs once and neighbours differ.
    const team = cycle(TEAMS, (index % MEETINGS.length) + Math.floor(index / MEETINGS.length));
    const { name, tag, guest, outcome } = cycle(MEETINGS, index);
    const status = cycle(STATUSES, index);
    const unfinished = status === "draft" && index % 5 === 0;
    return {
      title: `${team} ${name}`,
      author: index % 3 === 2 ? "editor" : "writer",
      status,
      attendees: [`${team} team`, guest],
      tags: [...new Set([team.toLowerCase(), tag])],
      paragraphs: unfinished ? [] : [`${outcome} ${cycle(NEXT_STEPS, index)}`],
      private: name === "hiring update",
    };
  });
}

function add(store: Store, entity: LegalEntity, sample: Sample, heldAt: Date): void {
  const input = {
    title: sample.title,
    body: sample.paragraphs.join("\n\n"),
    attendees: sample.attendees.map((name) => ({ name })),
    tags: [...sample.tags],
    private: sample.private,
  };
  const note = store.addNote(entity, sample.author, input, heldAt);
  const rejection_reason = sample.status === "rejected" ? "It does not say who does what next." : null;
  store.changeNote(note, { status: sample.status, rejection_reason }, heldAt);
  if (sample.status === "submitted") {
    const comment = { note_id: note.id, client_ref: null };
    store.addComment({ ...comment, author: "reviewer", body: "Have the attendees seen this version?" }, heldAt);
    store.addComment({ ...comment, author: sample.author, body: "Yes, and they had no corrections." }, heldAt);
  }
}

function cycle<Item>(items: readonly Item[], index: number): Item {
  return items[index % items.length] as Item;
}
