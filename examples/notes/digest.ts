import { type Answer, type Call, type Routes, validate } from "./http";
import { visibleNotes } from "./notes";
import { digestQuery, type Status } from "./schemas";
import { dayOf } from "./store";

export const digestRoutes: Routes = { "GET /digest": weeklyDigest };

function weeklyDigest(call: Call): Answer {
  const { week = dayOf(new Date()) } = validate(digestQuery, call.query);
  const { from, to } = mondayToSunday(week);
  const notes = visibleNotes(call)
    .filter((note) => note.held_on >= from && note.held_on <= to)
    .map(({ id, title, held_on, status }) => ({ id, title, held_on, status }));
  const counts: Record<Status, number> = { draft: 0, submitted: 0, approved: 0, rejected: 0 };
  for (const note of notes) counts[note.status]++;
  return { status: 200, body: { data: { from, to, counts, notes } } };
}

function mondayToSunday(day: string): { from: string; to: string } {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  const from = dayOf(date);
  date.setUTCDate(date.getUTCDate() + 6);
  return { from, to: dayOf(date) };
}
