import { randomBytes } from "node:crypto";
import type { NewNote, Status } from "./schemas";

export const LEGAL_ENTITIES = ["le_main", "le_globex"] as const;
export type LegalEntity = (typeof LEGAL_ENTITIES)[number];

export interface Note extends Required<NewNote> {
  readonly id: number;
  readonly entity: LegalEntity;
  readonly author: string;
  readonly share_secret: string;
  status: Status;
  rejection_reason: string | null;
  updated_at: string;
  /** Rises with every change. The ETag uses it because two changes can share a timestamp. */
  version: number;
}

export interface Comment {
  readonly id: number;
  readonly note_id: number;
  readonly body: string;
  readonly author: string;
  readonly client_ref: string | null;
  readonly created_at: string;
}

/** What a request with an `Idempotency-Key` asked for, and the note as it was answered. */
export interface KeyedCreation {
  readonly input: NewNote;
  readonly note: Note;
  readonly expiresAt: number;
}

export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** Everything that the App knows. */
export class Store {
  readonly notes = new Map<number, Note>();
  readonly comments = new Map<number, Comment>();
  readonly keyedCreations = new Map<string, KeyedCreation>();
  lastNoteId = 0;
  lastCommentId = 0;

  addNote(entity: LegalEntity, author: string, input: NewNote, now: Date = new Date()): Note {
    const note: Note = {
      id: ++this.lastNoteId,
      title: input.title,
      body: input.body ?? "",
      held_on: input.held_on ?? dayOf(now),
      attendees: input.attendees ?? [],
      tags: input.tags ?? [],
      private: input.private ?? false,
      status: "draft",
      rejection_reason: null,
      author,
      updated_at: now.toISOString(),
      share_secret: `shr_${randomBytes(16).toString("hex")}`,
      entity,
      version: 1,
    };
    this.notes.set(note.id, note);
    return note;
  }

  changeNote(note: Note, changes: Partial<Note>, now: Date = new Date()): Note {
    return Object.assign(note, changes, { updated_at: now.toISOString(), version: note.version + 1 });
  }

  removeNote(note: Note): void {
    this.notes.delete(note.id);
    for (const comment of this.comments.values()) {
      if (comment.note_id === note.id) this.comments.delete(comment.id);
    }
  }

  addComment(fields: Omit<Comment, "id" | "created_at">, now: Date = new Date()): Comment {
    const comment: Comment = { id: ++this.lastCommentId, ...fields, created_at: now.toISOString() };
    this.comments.set(comment.id, comment);
    return comment;
  }
}
