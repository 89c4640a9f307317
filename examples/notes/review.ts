import { type Answer, type Call, type Fault, invalid, Refusal, type Routes, validate } from "./http";
import { answerWith, findNote, requireMatch } from "./notes";
import { mayReview, maySubmit } from "./rights";
import { rejection, type Status } from "./schemas";
import type { Note } from "./store";

export const reviewRoutes: Routes = {
  "GET /notes/{id}/readiness": readiness,
  "POST /notes/{id}/submit": submit,
  "POST /notes/{id}/approve": approve,
  "POST /notes/{id}/reject": reject,
};

function readiness(call: Call): Answer {
  const missing = missingFrom(findNote(call));
  return { status: 200, body: { data: { ready: missing.length === 0, missing } } };
}

function submit(call: Call): Answer {
  const note = findNote(call);
  if (!maySubmit(call.user, note)) throw new Refusal(403, "You may submit only your own notes.");
  requireMatch(call, note);
  requireStatus(note, "draft");
  const missing = missingFrom(note);
  if (missing.length > 0) throw invalid(missing);
  return answerWith(call, call.store.changeNote(note, { status: "submitted" }));
}

function approve(call: Call): Answer {
  return answerWith(call, call.store.changeNote(findForReview(call), { status: "approved" }));
}

function reject(call: Call): Answer {
  const note = findForReview(call);
  const { reason } = validate(rejection, call.body);
  return answerWith(call, call.store.changeNote(note, { status: "rejected", rejection_reason: reason }));
}

function findForReview(call: Call): Note {
  const note = findNote(call);
  if (!mayReview(call.user)) throw new Refusal(403, "Only a reviewer may approve or reject a note.");
  requireMatch(call, note);
  requireStatus(note, "submitted");
  return note;
}

function requireStatus(note: Note, expected: Status): void {
  if (note.status !== expected) throw new Refusal(409, `The note's status is ${note.status}, not ${expected}.`);
}

function missingFrom(note: Note): Fault[] {
  const missing: Fault[] = [];
  if (note.body.trim() === "") missing.push({ field: "body", message: "must say what was decided" });
  if (note.attendees.length === 0) missing.push({ field: "attendees", message: "must name who took part" });
  return missing;
}
