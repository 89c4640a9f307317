import { z } from "zod";
import { isObject, type Json, type JsonObject } from "./json";

/** Text that is stored in a column of its own, where PostgreSQL refuses U+0000. */
export function text(longest: number): z.ZodString {
  return z
    .string()
    .max(longest, `Must have at most ${longest} characters.`)
    .refine((value) => !value.includes("\0"), "Must not hold the character U+0000.");
}

export const nameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,62}$/, "Use up to 63 letters, digits, hyphens and underscores, and start with no sign.");

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s\p{C}@<>,;"]+@[^\s\p{C}@<>,;"]+$/u, "Must be an email address.");

export const timeSchema = z.iso.datetime();

/** These two pass a value through untouched. It came from `parseJson`, so its inside needs no second look. */
export const jsonSchema = z.unknown() as z.ZodType<Json, Json>;
export const jsonObjectSchema = z
  .unknown()
  .refine(isObject, "Must be an object.")
  .meta({ type: "object" }) as z.ZodType<JsonObject, JsonObject>;

export const issueSchema = z.object({ path: z.string(), message: z.string() });

/** Query parameters of a list that is paged by name. */
export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(500).default(50),
  cursor: text(500).optional(),
};

/** The same by id. Any other text would compare with the ids too, and give a wrong page in silence. */
export const idPageQuery = {
  ...pageQuery,
  cursor: text(500)
    .regex(/^[\da-f-]{36,}$/, "Must be the next_cursor of an earlier page.")
    .optional(),
};

/** Splits rows that were fetched with `take: limit + 1` into a page and the cursor after it. */
export function pageOf<Row>(
  rows: readonly Row[],
  limit: number,
  cursorOf: (row: Row) => string,
): { rows: Row[]; next_cursor: string | null } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), next_cursor: last ? cursorOf(last) : null };
}
