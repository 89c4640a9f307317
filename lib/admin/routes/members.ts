import { z } from "zod";
import { listPermissions, permissionViewSchema } from "@/lib/admin/views/app-outlines";
import { customerViewSchema, listCustomers } from "@/lib/admin/views/customers";
import { nextCursor, searchQuery } from "@/lib/admin/views/listing";
import { listMembers, listRoles, memberQuerySchema, memberViewSchema, roleViewSchema } from "@/lib/admin/views/members";
import { noInput, route, TENANT } from "@/lib/http/route";

export const memberRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/members`,
    summary: "List members by address, and whether each has joined",
    permission: "members.manage",
    input: memberQuerySchema,
    output: z.object({ members: z.array(memberViewSchema), next_cursor: nextCursor }),
    handle: listMembers,
  }),
  route({
    method: "GET",
    path: `${TENANT}/roles`,
    summary: "List roles, the built-in ones first",
    permission: "members.manage",
    input: noInput,
    output: z.object({ roles: z.array(roleViewSchema) }),
    handle: async (context) => ({ roles: await listRoles(context) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/permissions`,
    summary: "List the permissions of the gateway and of each App",
    permission: "members.manage",
    input: noInput,
    output: z.object({ permissions: z.array(permissionViewSchema) }),
    handle: async ({ db }) => ({ permissions: await listPermissions(db) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/customers`,
    summary: "List customers by key",
    permission: "config.apply",
    input: z.strictObject(searchQuery),
    output: z.object({ customers: z.array(customerViewSchema), next_cursor: nextCursor }),
    handle: ({ db }, query) => listCustomers(db, query),
  }),
] as const;
