import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Answer, type Call, pageOf, Refusal, type Routes, validate } from "./http";
import { mayDelete, mayEdit, maySee } from "./rights";
import { KEY_RETENTION_SECONDS, newNote, noteChanges, status } from "./schemas";
import type { Note } from "./store";

export const noteRoutes: Routes = {
  "GET /notes": listNotes,
  "POST /notes": createNote,
  "GET /notes/{id}": (call) => answerWith(call, findNote(call)),
  "PATCH /notes/{id}": updateNote,
  "DELETE /notes/{id}": deleteNote,
};

const listQuery = z.object({
  status: status.optional(),
  tag: z.string().optional(),
  q: z.string().toLowerCase().default(""),
  sort: z.enum(["title", "-title", "held_on", "-held_on"]).optional(),
});

function listNotes(call: Call): Answer {
  const query = validate(listQuery, call.query);
  const notes = visibleNotes(call)
    .filter((note) => query.status === undefined || note.status === query.status)
    .filter((note) => query.tag === undefined || note.tags.includes(query.tag))
    .filter((note) => `${note.title}\n${note.body}`.toLowerCase().includes(query.q));
  if (query.sort) {
    const field = query.sort.endsWith("title") ? "title" : "held_on";
    const direction = query.sort.startsWith("-") ? -1 : 1;
    notes.sort((a, b) => direction * a[field].localeCompare(b[field], "en"));
  }
  const records = notes.map((note) => present(call, note));
  return pageOf(records, call.query);
}

function createNote(call: Call): Answer {
  const { store, entity, user } = call;
  const input = validate(newNote, call.body);
  const key = call.headers["idempotency-key"];
  if (!key) return answerWith(call, store.addNote(entity, user, input), 201);

  const scopedKey = `${entity} ${user} ${key}`;
  const earlier = store.keyedCreations.get(scopedKey);
  if (earlier && earlier.expiresAt > Date.now()) {
    if (!isDeepStrictEqual(earlier.input, input)) throw new Refusal(409, "This key was used for a different note.");
    return answerWith(call, earlier.note, 201);
  }
  const note = store.addNote(entity, user, input);
  const expiresAt = Date.now() + KEY_RETENTION_SECONDS * 1000;
  store.keyedCreations.set(scopedKey, { input, note: { ...note }, expiresAt });
  return answerWith(call, note, 201);
}

function updateNote(call: Call): Answer {
  const note = findNote(call);
  if (!mayEdit(call.user, note)) {
    const rule = call.user === "editor" ? "An approved note cannot be edited." : "You may edit only your own drafts.";
    throw new Refusal(403, rule);
  }
  requireMatch(call, note);
  return answerWith(call, call.store.changeNote(note, validate(noteChanges, call.body)));
}

function deleteNote(call: Call): Answer {
  const note = findNote(call);
  if (!mayDelete(call.user, note)) throw new Refusal(403, "You may delete only your own drafts.");
  requireMatch(call, note);
  call.store.removeNote(note);
  return { status: 204 };
}

export function isVisible({ entity, user }: Call, note: Note | undefined): note is Note {
  return note?.entity === entity && maySee(user, note);
}

export function visibleNotes(call: Call): Note[] {
  return [...call.store.notes.values()].filter((note) => isVisible(call, note));
}

/** A note that the user may not see gets the same answer as one that does not exist. */
export function findNote(call: Call): Note {
  const note = call.store.notes.get(call.id);
  if (!isVisible(call, note)) throw new Refusal(404, "There is no such note.");
  return note;
}

export function requireMatch(call: Call, note: Note): void {
  const tags = (call.headers["if-match"] ?? "*").split(",").map((tag) => tag.trim());
  if (!tags.includes("*") && !tags.includes(etagOf(note))) {
    throw new Refusal(412, "The note has changed since you read it.");
  }
}

export function answerWith(call: Call, note: Note, status = 200): Answer {
  return { status, headers: { etag: etagOf(note) }, body: { data: present(call, note) } };
}

function etagOf(note: Note): string {
  return `"${note.id}-${note.version}"`;
}

function present(call: Call, { entity, version: _version, ...fields }: Note): object {
  return { ...fields, web_url: `${call.origin}/${entity}/notes/${fields.id}` };
}
