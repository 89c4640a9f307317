// Written by `countersign types` for Deployment 1 of the agent support. Run it again in place of editing.

export type Operations = {
  notes: {
    /** Lists records of Note. What was said and decided in one meeting. A draft is submitted, then approved or rejected. */
    "note.list": {
      arguments: {
        /** Only these fields. */
        fields?: string[];
        filter?: {
          status?: "draft" | "submitted" | "approved" | "rejected";
          /** Notes that have this tag. */
          tag?: string;
        };
        sort?: "title" | "-title" | "held_on" | "-held_on";
        /** Text to search for. */
        search?: string;
        limit?: number;
        /** The next_cursor of the last result. */
        cursor?: string;
      };
      result: {
        records: {
          /** ID */
          id?: number;
          /** Title */
          title?: string;
          /** Plain text, often long. */
          body?: string;
          /** Held on */
          held_on?: string;
          /** Roles or teams. */
          attendees?: unknown[];
          /** Tags */
          tags?: unknown[];
          /** Private */
          private?: boolean;
          /** Changed only by the actions. */
          status?: "draft" | "submitted" | "approved" | "rejected";
          /** Reason for rejection */
          rejection_reason?: string | null;
          /** Author */
          author?: string;
          /** Updated */
          updated_at?: string;
          /** Link */
          web_url?: string;
          [field: string]: unknown;
        }[];
        next_cursor: string | null;
        total?: number;
        incomplete?: string;
        pending?: {
          plan_id: string;
          step: number;
          operation: string;
          id?: string;
          fields: string[];
        }[];
        more_pending?: boolean;
      };
    };
    /** Reads one record of Note. What was said and decided in one meeting. A draft is submitted, then approved or rejected. */
    "note.detail": {
      arguments: {
        /** The note's id: {note} */
        id: string;
        /** Only these fields. */
        fields?: string[];
      };
      result: {
        /** ID */
        id?: number;
        /** Title */
        title?: string;
        /** Plain text, often long. */
        body?: string;
        /** Held on */
        held_on?: string;
        /** Roles or teams. */
        attendees?: unknown[];
        /** Tags */
        tags?: unknown[];
        /** Private */
        private?: boolean;
        /** Changed only by the actions. */
        status?: "draft" | "submitted" | "approved" | "rejected";
        /** Reason for rejection */
        rejection_reason?: string | null;
        /** Author */
        author?: string;
        /** Updated */
        updated_at?: string;
        /** Link */
        web_url?: string;
        [field: string]: unknown;
      };
    };
    /** Creates a record of Note. What was said and decided in one meeting. A draft is submitted, then approved or rejected. */
    "note.create": {
      arguments: {
        /** One line that names the meeting. */
        title: string;
        /** What was said and decided, as plain text. */
        body?: string;
        /** The day of the meeting. A new note defaults to today. */
        held_on?: string;
        /** The roles or teams that took part. Replaces the whole list. */
        attendees?: {
          name: string;
        }[];
        /** Lower-case keywords. Replaces the whole list. */
        tags?: string[];
        /** Keeps the note to its author and, once submitted, the reviewers. */
        private?: boolean;
      };
      result: {
        /** ID */
        id?: number;
        /** Title */
        title?: string;
        /** Plain text, often long. */
        body?: string;
        /** Held on */
        held_on?: string;
        /** Roles or teams. */
        attendees?: unknown[];
        /** Tags */
        tags?: unknown[];
        /** Private */
        private?: boolean;
        /** Changed only by the actions. */
        status?: "draft" | "submitted" | "approved" | "rejected";
        /** Reason for rejection */
        rejection_reason?: string | null;
        /** Author */
        author?: string;
        /** Updated */
        updated_at?: string;
        /** Link */
        web_url?: string;
        [field: string]: unknown;
      };
    };
    /** Changes the given fields of a record of Note. What was said and decided in one meeting. A draft is submitted, then approved or rejected. */
    "note.update": {
      arguments: {
        /** The note's id: {note} */
        id: string;
        /** One line that names the meeting. */
        title?: string;
        /** What was said and decided, as plain text. */
        body?: string;
        /** The day of the meeting. A new note defaults to today. */
        held_on?: string;
        /** The roles or teams that took part. Replaces the whole list. */
        attendees?: {
          name: string;
        }[];
        /** Lower-case keywords. Replaces the whole list. */
        tags?: string[];
        /** Keeps the note to its author and, once submitted, the reviewers. */
        private?: boolean;
      };
      result: {
        /** ID */
        id?: number;
        /** Title */
        title?: string;
        /** Plain text, often long. */
        body?: string;
        /** Held on */
        held_on?: string;
        /** Roles or teams. */
        attendees?: unknown[];
        /** Tags */
        tags?: unknown[];
        /** Private */
        private?: boolean;
        /** Changed only by the actions. */
        status?: "draft" | "submitted" | "approved" | "rejected";
        /** Reason for rejection */
        rejection_reason?: string | null;
        /** Author */
        author?: string;
        /** Updated */
        updated_at?: string;
        /** Link */
        web_url?: string;
        [field: string]: unknown;
      };
    };
    /** Deletes a record of Note. What was said and decided in one meeting. A draft is submitted, then approved or rejected. */
    "note.delete": {
      arguments: {
        /** The note's id: {note} */
        id: string;
      };
      result: unknown;
    };
    /** Send a draft for review. It needs a body and at least one attendee. */
    "note.submit": {
      arguments: {
        /** The note's id: {note} */
        id: string;
      };
      result: unknown;
    };
    /** Accept a submitted note as the record of its meeting. Only a reviewer may. */
    "note.approve": {
      arguments: {
        /** The note's id: {note} */
        id: string;
      };
      result: unknown;
    };
    /** Turn down a submitted note, with a reason. Only a reviewer may. */
    "note.reject": {
      arguments: {
        /** The note's id: {note} */
        id: string;
        /** Why the note cannot be accepted. */
        reason: string;
      };
      result: unknown;
    };
    /** What is still missing before the note can be submitted. */
    "note.readiness": {
      arguments: {
        /** The note's id: {note} */
        id: string;
      };
      result: unknown;
    };
    /** Lists records of Comment. A remark on a note, oldest first. Once written, it cannot be changed or deleted. */
    "comment.list": {
      arguments: {
        note: string;
        /** Only these fields. */
        fields?: string[];
        limit?: number;
        /** The next_cursor of the last result. */
        cursor?: string;
      };
      result: {
        records: {
          /** ID */
          id?: number;
          /** Note */
          note_id?: number;
          /** Text */
          body?: string;
          /** Author */
          author?: string;
          /** Created */
          created_at?: string;
          [field: string]: unknown;
        }[];
        next_cursor: string | null;
        total?: number;
        incomplete?: string;
        pending?: {
          plan_id: string;
          step: number;
          operation: string;
          id?: string;
          fields: string[];
        }[];
        more_pending?: boolean;
      };
    };
    /** Reads one record of Comment. A remark on a note, oldest first. Once written, it cannot be changed or deleted. */
    "comment.detail": {
      arguments: {
        note: string;
        /** The comment's id: {comment} */
        id: string;
        /** Only these fields. */
        fields?: string[];
      };
      result: {
        /** ID */
        id?: number;
        /** Note */
        note_id?: number;
        /** Text */
        body?: string;
        /** Author */
        author?: string;
        /** Created */
        created_at?: string;
        [field: string]: unknown;
      };
    };
    /** Creates a record of Comment. A remark on a note, oldest first. Once written, it cannot be changed or deleted. */
    "comment.create": {
      arguments: {
        note: string;
        /** The comment, as plain text. */
        body: string;
      };
      result: {
        /** ID */
        id?: number;
        /** Note */
        note_id?: number;
        /** Text */
        body?: string;
        /** Author */
        author?: string;
        /** Created */
        created_at?: string;
        [field: string]: unknown;
      };
    };
    /** The meetings of one week, Monday to Sunday, and how many of their notes are in each status. */
    "tool.weekly_digest": {
      arguments: {
        /** Any day of the week, as YYYY-MM-DD. Defaults to today. */
        week?: string;
        [field: string]: unknown;
      };
      result: unknown;
    };
  };
};
