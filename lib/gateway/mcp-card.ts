import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import type { AgentContext } from "@/lib/calls/context";
import { cardWordsOf } from "@/lib/plans/views/card-words";
import { findOwnPlan } from "@/lib/plans/views/report";
import { asProblem } from "@/lib/platform/database/failures";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { audited } from "./call-tool";

type Content = Omit<Extract<ReadResourceResult["contents"][number], { text: string }>, "uri">;

const CARD_URI = "ui://countersign/plan-card.html";
const WORDS_URI = /^countersign:\/\/plans\/([\w-]{1,64})\/words\?steps=(\d{1,6}(?:,\d{1,6}){0,199})$/;

/** Every client is given this, since one that shakes hands says only once what it can show, and no session is kept. */
export const CARD_META = { ui: { resourceUri: CARD_URI } };

/** The same for everyone. It names no domain, so its host lets it reach none. */
async function readCard(): Promise<Content> {
  const text = await readFile(join(PACKAGE_ROOT, "dist", "plan-card.html"), "utf8");
  return { mimeType: "text/html;profile=mcp-app", text, _meta: { ui: { prefersBorder: false } } };
}

/** A resource and not a tool, because a client without cards would show one more tool to its model. */
function readWords(context: AgentContext, planId: string, indexes: number[]): Promise<Content> {
  return audited(context, "plan_card", {}, async ({ subject }) => {
    const plan = await findOwnPlan({ ...context, subject }, planId);
    return { mimeType: "application/json", text: JSON.stringify(await cardWordsOf(context, plan, indexes)) };
  });
}

/** The page that MCP Apps hosts show for a proposal, or the labels and names that it asks for. */
export async function readCardResource(context: AgentContext, uri: string): Promise<ReadResourceResult> {
  const [, planId, steps] = WORDS_URI.exec(uri) ?? [];
  if (uri !== CARD_URI && !steps) throw new ResourceNotFoundError(uri);
  try {
    const content = await (planId && steps ? readWords(context, planId, steps.split(",").map(Number)) : readCard());
    return { contents: [{ uri, ...content }] };
  } catch (error) {
    const { body, cause } = asProblem(error);
    if (body.code === "not_found") throw new ResourceNotFoundError(uri, body.detail);
    if (cause) context.log.error({ request_id: context.actor.requestId, err: cause }, body.detail);
    throw new ProtocolError(ProtocolErrorCode.InternalError, body.detail);
  }
}
