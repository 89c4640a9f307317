import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { loadApp, readContract } from "@/lib/bindings/contracts";
import { findApp } from "@/lib/catalog/apps";
import { serverJsonSchema } from "@/lib/catalog/import-server";
import type { App } from "@/lib/contract/catalog";
import { compareTools, pausedTools } from "@/lib/contract/pins";
import { compareValues, differenceSchema } from "@/lib/contract/schema/compare-revisions";
import type { Contract } from "@/lib/contract/schema/contract";
import type { PinnedTool, Tool } from "@/lib/contract/schema/mcp";
import { unique } from "@/lib/contract/values";
import { openQuestions } from "@/lib/importer/mcp/read-only";
import { wasOffered } from "@/lib/importer/mcp/revise";
import { compact } from "@/lib/importer/words";
import { type Json, parseJson, stringifyJson } from "@/lib/platform/json";
import { timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { connectionsOf } from "./connections";
import { digestOf } from "./record-listing";

const MOST_LISTINGS = 10;

const toolChangeSchema = z.object({
  name: z.string(),
  kind: z.enum(["added", "removed", "changed"]),
  paused: z.boolean().describe("An operation names it, and it is not called."),
  question: z
    .enum(["new", "doubted"])
    .nullable()
    .describe("Why accepting asks whether it only reads: it is new, or the server no longer says so."),
  differences: z.array(differenceSchema),
});
export type ToolChange = z.output<typeof toolChangeSchema>;

const listingSchema = z.object({
  connections: z.array(z.string()).describe("Those whose servers listed just these tools."),
  server_json: serverJsonSchema,
  changes: z.array(toolChangeSchema),
});
export type Listing = z.output<typeof listingSchema>;

export const pinsViewSchema = z.object({
  revision: z.string().describe("The revision whose pins are compared."),
  connections: z
    .array(
      z.object({
        name: z.string(),
        state: z.enum(["as_pinned", "differs", "unknown"]),
        listed_at: timeSchema.nullable(),
        error: z.string().nullable().describe("Why the last try to list its tools failed."),
      }),
    )
    .describe("The App's enabled Connections."),
  listings: z.array(listingSchema).describe(`Each way in which they differ, up to ${MOST_LISTINGS}.`),
});
export type PinsView = z.output<typeof pinsViewSchema>;

function definitionOf(tool: PinnedTool | undefined): Json {
  return tool ? (compact({ description: tool.description, hints: tool.hints, input: tool.input_schema }) as Json) : {};
}

function changesOf(app: App, contract: Contract, tools: readonly Tool[]): ToolChange[] {
  const paused = pausedTools(app, tools);
  const { doubted } = openQuestions(contract, tools);
  const listed = new Map(tools.map((tool) => [tool.name, tool]));
  const changes = compareTools(app.pins, tools).map(({ name, kind }): ToolChange => {
    const isNew = kind === "added" && !wasOffered(contract, name);
    const question = isNew ? "new" : doubted.some((tool) => tool.name === name) ? "doubted" : null;
    const differences =
      kind === "removed" ? [] : compareValues(definitionOf(app.pins.get(name)), definitionOf(listed.get(name)));
    return { name, kind, paused: paused.includes(name), question, differences };
  });
  return changes.sort((a, b) => Number(b.paused) - Number(a.paused));
}

/** Compares what was last listed with the pins as they are now, so a new revision shows at once. It asks no server. */
export async function showPins(context: MemberContext, key: string): Promise<PinsView> {
  const { db } = context;
  const row = await findApp(db, key);
  const app = await loadApp(db, row);
  const pinned = digestOf(app.pins.values());
  const all = (await connectionsOf(context, row.id)).sort((a, b) => a.name.localeCompare(b.name));
  const differing = all.filter(({ digest, hasTools }) => digest !== pinned && hasTools);
  const connections = all.map(({ name, digest, hasTools, listedAt, error }) => {
    const state = digest === pinned ? "as_pinned" : hasTools ? "differs" : "unknown";
    return { name, state, listed_at: iso(state === "unknown" ? null : listedAt), error } as const;
  });
  const listings: Listing[] = [];
  for (const digest of unique(differing.map((each) => each.digest ?? "")).slice(0, MOST_LISTINGS)) {
    const alike = differing.filter((each) => each.digest === digest);
    const where = { connectionId: { in: alike.map(({ id }) => id) }, digest, tools: { not: null } };
    const stored = await db.toolListing.findFirst({ where, orderBy: { listedAt: "desc" } });
    if (!stored?.tools) continue;
    const tools = parseJson(stored.tools) as unknown as Tool[];
    listings.push({
      connections: alike.map(({ name }) => name),
      server_json: stringifyJson({ name: app.name, tools } as Json),
      changes: changesOf(app, await readContract(db, row.id, row.revision), tools),
    });
  }
  return { revision: row.revision, connections, listings };
}
