import type { Note } from "./store";

/** The people whom `X-Acting-User` may name. Each is known by their job. */
export const PEOPLE = ["writer", "editor", "reviewer"] as const;

/** `service` is the token acting for nobody in particular. */
export type User = (typeof PEOPLE)[number] | "service";

export function maySee(user: User, note: Note): boolean {
  if (!note.private || user === "service" || user === note.author) return true;
  return user === "reviewer" && note.status !== "draft";
}

export function mayEdit(user: User, note: Note): boolean {
  if (user === "service") return true;
  if (user === "editor") return note.status !== "approved";
  return user === note.author && note.status === "draft";
}

export function mayDelete(user: User, note: Note): boolean {
  return user === "service" || (user === note.author && note.status === "draft");
}

export function maySubmit(user: User, note: Note): boolean {
  return user === "service" || user === "editor" || user === note.author;
}

export function mayReview(user: User): boolean {
  return user === "service" || user === "reviewer";
}
