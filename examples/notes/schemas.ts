import { z } from "zod";

// The API checks requests with these schemas and the Contract publishes them, so the two cannot drift apart.

export const MAX_PAGE_SIZE = 50;
export const KEY_RETENTION_SECONDS = 86_400;

export const status = z.enum(["draft", "submitted", "approved", "rejected"]);
export type Status = z.infer<typeof status>;

const text = (max: number): z.ZodString =>
  z.string().min(1, { error: "must not be empty", abort: true }).max(max, `must be at most ${max} characters`);

export const newNote = z.strictObject({
  title: text(120).describe("One line that names the meeting."),
  body: z.string().max(20_000).optional().describe("What was said and decided, as plain text."),
  held_on: z.iso.date().optional().describe("The day of the meeting. A new note defaults to today."),
  attendees: z
    .array(z.strictObject({ name: text(60) }))
    .max(30)
    .optional()
    .describe("The roles or teams that took part. Replaces the whole list."),
  tags: z
    .array(text(30).regex(/^[a-z0-9-]+$/, "must be lower-case letters, digits and dashes"))
    .max(10)
    .optional()
    .describe("Lower-case keywords. Replaces the whole list."),
  private: z.boolean().optional().describe("Keeps the note to its author and, once submitted, the reviewers."),
});
export type NewNote = z.infer<typeof newNote>;

export const noteChanges = newNote.partial();

export const rejection = z.strictObject({ reason: text(500).describe("Why the note cannot be accepted.") });

export const newComment = z.strictObject({ body: text(2_000).describe("The comment, as plain text.") });

export const digestQuery = z.object({
  week: z.iso.date().optional().describe("Any day of the week, as YYYY-MM-DD. Defaults to today."),
});
