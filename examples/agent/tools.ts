import { type Context, defineTool, opTools } from "countersign/sdk";
import { z } from "zod";
import type { Operations } from "./operations";

/** A Tool of the agent's own: two reads, boiled down to what a model needs. It can never write. */
export const findNotes = defineTool({
  name: "find_notes",
  version: "1",
  description: "Finds the customer's meeting notes on a topic, each with its latest comment.",
  schema: z.object({ topic: z.string().min(2).describe("A word or two that the notes contain.") }),
  maxEffect: "read-only",
  needs: [{ binding: "notes", kind: "service", ops: ["note.list", "comment.list"] }],
  async run({ topic }, ctx: Context<Operations>) {
    const { records } = await ctx.invoke(ctx.resources.notes, "note.list", { search: topic, limit: 3 });
    return Promise.all(
      records.map(async ({ id, title, status }) => {
        const comments = await ctx.invoke(ctx.resources.notes, "comment.list", { note: String(id) });
        return { id: String(id), title, status, latest_comment: comments.records.at(-1)?.body ?? null };
      }),
    );
  },
});

export const tools = [findNotes, ...opTools("notes", ["note.detail", "comment.create"])];
