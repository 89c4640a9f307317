import { z } from "zod";
import type { Prisma } from "@/lib/platform/database/rows";
import { pageQuery, text } from "@/lib/platform/schemas";

export const searchQuery = { search: text(200).trim().optional(), ...pageQuery };
export type SearchQuery = { search?: string; limit: number; cursor?: string };

/** For a list of revisions, which is paged by their numbers. */
export const numberedQuery = {
  ...pageQuery,
  cursor: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
};
export type NumberedQuery = { limit: number; cursor?: number };

export const nextCursor = z.string().nullable();
export const names = z.array(z.string()).readonly();

type Contains = { contains: string; mode: "insensitive" };

/**
 * The filter for a column that holds this text in any case. Prisma leaves LIKE's wildcards to its caller. Keep a cursor
 * out of it: that would ignore case too, unlike the order, and pages would skip rows.
 */
export function containing(search = ""): Contains {
  return { contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" };
}

/** The `OR` that finds tokens or Runs by their principal or customer. */
export function callersLike(search?: string): (Prisma.RunWhereInput & Prisma.AgentTokenWhereInput)[] | undefined {
  const like = containing(search);
  return search ? [{ principal: { email: like } }, { customer: { OR: [{ key: like }, { name: like }] } }] : undefined;
}
