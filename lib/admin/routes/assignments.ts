import { z } from "zod";
import {
  assignmentRevisionSchema,
  historyQuerySchema,
  listAssignmentRevisions,
} from "@/lib/admin/views/assignment-history";
import { assignmentKeySchema, listAssignmentKeys } from "@/lib/admin/views/assignment-keys";
import { listOwners, ownerQuerySchema, ownerViewSchema } from "@/lib/admin/views/assignments";
import { nextCursor } from "@/lib/admin/views/listing";
import { noInput, route, TENANT } from "@/lib/http/route";

export const assignmentRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/assignments`,
    summary: "List the owners of one scope with their Assignments, or those who lack one",
    permission: "config.apply",
    input: ownerQuerySchema,
    output: z.object({ owners: z.array(ownerViewSchema), next_cursor: nextCursor }),
    handle: listOwners,
  }),
  route({
    method: "GET",
    path: `${TENANT}/assignments/keys`,
    summary: "List the keys of scoped bindings, and how many owners have no Assignment for each",
    permission: "config.apply",
    input: noInput,
    output: z.object({ keys: z.array(assignmentKeySchema) }),
    handle: async ({ db }) => ({ keys: await listAssignmentKeys(db) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/assignments/history`,
    summary: "List the revisions of one Assignment, newest first",
    permission: "config.apply",
    input: historyQuerySchema,
    output: z.object({ revisions: z.array(assignmentRevisionSchema), next_cursor: nextCursor }),
    handle: ({ db }, query) => listAssignmentRevisions(db, query),
  }),
] as const;
