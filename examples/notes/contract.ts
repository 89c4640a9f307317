import { defineAction, defineApp, defineResource } from "countersign/kit";
import { z } from "zod";
import {
  digestQuery,
  KEY_RETENTION_SECONDS,
  MAX_PAGE_SIZE,
  newComment,
  newNote,
  noteChanges,
  rejection,
  status,
} from "./schemas";

const API = "/api/{legalEntity:public_id}";
const NOTES = `${API}/notes`;
const NOTE = `${NOTES}/{note:id}`;

const submit = defineAction({
  key: "submit",
  description: "Send a draft for review. It needs a body and at least one attendee.",
  permission: "notes.note.submit",
  method: "POST",
  path: `${NOTE}/submit`,
  sets: { status: "submitted" },
  effect: "reconcilable",
  if_match: true,
});

const approve = defineAction({
  key: "approve",
  description: "Accept a submitted note as the record of its meeting. Only a reviewer may.",
  permission: "notes.note.approve",
  method: "POST",
  path: `${NOTE}/approve`,
  sets: { status: "approved" },
  effect: "reconcilable",
  if_match: true,
});

const reject = defineAction({
  key: "reject",
  description: "Turn down a submitted note, with a reason. Only a reviewer may.",
  permission: "notes.note.approve",
  method: "POST",
  path: `${NOTE}/reject`,
  input: rejection,
  sets: { status: "rejected", rejection_reason: "{input.reason}" },
  effect: "reconcilable",
  if_match: true,
});

const readiness = defineAction({
  key: "readiness",
  description: "What is still missing before the note can be submitted.",
  permission: "notes.note.read",
  method: "GET",
  path: `${NOTE}/readiness`,
  effect: "read-only",
});

const note = defineResource({
  key: "note",
  model: "Note",
  permissions: {
    read: "notes.note.read",
    create: "notes.note.create",
    update: "notes.note.update",
    delete: "notes.note.delete",
  },
  title: "Note",
  description: "What was said and decided in one meeting. A draft is submitted, then approved or rejected.",
  display_field: "title",
  url_field: "web_url",
  record: z.object({
    id: z.int().meta({ title: "ID" }),
    title: z.string().meta({ title: "Title" }),
    body: z.string().meta({ title: "Body", description: "Plain text, often long." }),
    held_on: z.iso.date().meta({ title: "Held on" }),
    attendees: z.array(z.object({ name: z.string() })).meta({ title: "Attendees", description: "Roles or teams." }),
    tags: z.array(z.string()).meta({ title: "Tags" }),
    private: z.boolean().meta({ title: "Private" }),
    status: status.meta({ title: "Status", description: "Changed only by the actions." }),
    rejection_reason: z.string().nullable().meta({ title: "Reason for rejection" }),
    author: z.string().meta({ title: "Author" }),
    updated_at: z.iso.datetime().meta({ title: "Updated" }),
    web_url: z.string().meta({ title: "Link" }),
  }),
  fields: {
    title: { label_key: "note.title" },
    body: { label_key: "note.body" },
    tags: { unordered: true },
    updated_at: { volatile: true },
    share_secret: { hidden: true },
  },
  create: newNote,
  update: noteChanges,
  actions: [submit, approve, reject, readiness],
  list: {
    filters: {
      status: { schema: status },
      tag: { description: "Notes that have this tag." },
    },
    sorts: {
      title: { asc: { sort: "title" }, desc: { sort: "-title" } },
      held_on: { asc: { sort: "held_on" }, desc: { sort: "-held_on" } },
    },
    search: { param: "q" },
  },
  operations: {
    create: {
      effect: "idempotent",
      idempotency: { header: "Idempotency-Key", retention_seconds: KEY_RETENTION_SECONDS },
    },
    update: { if_match: true },
    delete: { if_match: true },
  },
});

const comment = defineResource({
  key: "comment",
  parent: "note",
  parent_match: { note_id: "{note}" },
  model: "Comment",
  permissions: { read: "notes.comment.read", create: "notes.comment.create" },
  title: "Comment",
  description: "A remark on a note, oldest first. Once written, it cannot be changed or deleted.",
  display_field: "body",
  record: z.object({
    id: z.int().meta({ title: "ID" }),
    note_id: z.int().meta({ title: "Note" }),
    body: z.string().meta({ title: "Text" }),
    author: z.string().meta({ title: "Author" }),
    created_at: z.iso.datetime().meta({ title: "Created" }),
  }),
  fields: { note_id: { references: "note" } },
  create: newComment,
  operations: {
    detail: { method: "GET", path: `${API}/comments/{comment:id}` },
    create: {
      effect: "reconcilable",
      marker_field: "client_ref",
      probe: { path: `${API}/comments`, query: { client_ref: "{marker}" }, conclusive: true, settle_seconds: 60 },
    },
  },
});

export const notesContract = defineApp({
  key: "notes",
  name: "Notes",
  description: "Meeting notes, with comments and a review of each note.",
  namespace: "Notes",
  context: ["legalEntity"],
  http: {
    pagination: { style: "page", page_param: "page", size_param: "per_page", max_size: MAX_PAGE_SIZE },
    records_at: "/data",
    record_at: "/data",
    total_at: "/meta/total",
    error_at: "/message",
  },
  routes: [
    { method: "GET", path: NOTES, controller: "Notes.NoteController" },
    { method: "POST", path: NOTES, controller: "Notes.NoteController" },
    { method: "GET", path: NOTE, controller: "Notes.NoteController" },
    { method: "PATCH", path: NOTE, controller: "Notes.NoteController" },
    { method: "DELETE", path: NOTE, controller: "Notes.NoteController" },
    { method: "GET", path: `${NOTE}/comments`, controller: "Notes.CommentController" },
    { method: "POST", path: `${NOTE}/comments`, controller: "Notes.CommentController" },
  ],
  resources: [note, comment],
  tools: [
    defineAction({
      key: "weekly_digest",
      description: "The meetings of one week, Monday to Sunday, and how many of their notes are in each status.",
      permission: "notes.digest.read",
      method: "GET",
      path: `${API}/digest`,
      input: digestQuery,
      effect: "read-only",
    }),
  ],
  guides: [
    {
      key: "finish",
      title: "Finish a draft",
      summary: "Fill in what a draft lacks and send it for review.",
      steps: [
        { text: "Ask what is missing.", work_action: "note.readiness" },
        { text: "Add it.", work_action: "note.update" },
        { text: "Submit the note, in the same batch as the update.", work_action: "note.submit" },
      ],
    },
    {
      key: "review",
      title: "Review submitted notes",
      summary: "Approve the notes that record a decision and its owner, and reject the others.",
      steps: [
        { text: "List the notes whose status is submitted.", work_action: "note.list" },
        { text: "Read the comments on each.", work_action: "comment.list" },
        { text: "Approve it if it says what was decided and who acts next.", work_action: "note.approve" },
        { text: "Otherwise reject it, saying what it lacks.", work_action: "note.reject" },
      ],
    },
  ],
  translations: {
    en: { "note.title": "Title", "note.body": "Body" },
    ko: { "note.title": "제목", "note.body": "본문" },
  },
});
