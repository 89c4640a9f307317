import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { HttpReply, HttpRequest } from "@/lib/http/message";
import type { Json } from "@/lib/platform/json";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { SERVER_INFO } from "./mcp-server";
import type { ToolAnswer, ToolCall } from "./mcp-tools";

/** The revision without a handshake, in which each message says who sends it. */
const STATELESS = "2026-07-28";
const STATELESS_RESULT = `,"resultType":"complete","_meta":${JSON.stringify({ [SERVER_INFO_META_KEY]: SERVER_INFO })}`;

const idSchema = z.union([z.int(), z.string()]);

const messageSchema = z.strictObject({
  jsonrpc: z.literal("2.0"),
  id: idSchema,
  method: z.literal("tools/call"),
  params: z.strictObject({
    name: z.string(),
    arguments: jsonObjectSchema.optional(),
    _meta: z
      .looseObject({
        progressToken: idSchema.optional(),
        [CLIENT_INFO_META_KEY]: z.custom(isSpecType.Implementation).optional(),
        [CLIENT_CAPABILITIES_META_KEY]: z.custom(isSpecType.ClientCapabilities).optional(),
      })
      .optional(),
  }),
});

const ENVELOPE: readonly string[] = [PROTOCOL_VERSION_META_KEY, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY];

/** The protocol wants a client to name streams too, and several real ones do not. */
export function takesJson(accept = "*/*"): boolean {
  return /(^|,)\s*(application\/json|application\/\*|\*\/\*)\s*(;|,|$)/i.test(accept);
}

export type PlainCall = { id: string | number; params: ToolCall; isStateless: boolean };

/**
 * A `tools/call` that is in order and uses nothing optional. Nearly every message is one, and the SDK would build a
 * server and web streams for each, at several times the cost of the call. Null for all else: the SDK judges that.
 */
export function plainCallIn({ headers }: HttpRequest, message: Json): PlainCall | null {
  const { accept, "content-type": type = "", "mcp-protocol-version": version } = headers;
  if (!/^application\/json(; ?charset=utf-8)?$/i.test(type)) return null;
  if (!takesJson(accept)) return null;
  const { data } = messageSchema.safeParse(message);
  if (!data) return null;

  const { id, params } = data;
  const meta = params._meta ?? {};
  const reserved = Object.keys(meta).filter((key) => key.startsWith("io.modelcontextprotocol/"));
  const isStateless = version === STATELESS;
  const isInOrder = isStateless
    ? meta[PROTOCOL_VERSION_META_KEY] === STATELESS &&
      meta[CLIENT_CAPABILITIES_META_KEY] !== undefined &&
      reserved.every((key) => ENVELOPE.includes(key)) &&
      headers["mcp-method"] === "tools/call" &&
      headers["mcp-name"] === params.name &&
      /^[\w.]+$/.test(params.name)
    : reserved.length === 0 && (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)));
  return isInOrder ? { id, params, isStateless } : null;
}

export function plainReply({ id, isStateless }: PlainCall, { text, isError }: ToolAnswer): HttpReply {
  const content = `"content":[{"type":"text","text":${JSON.stringify(text)}}],"structuredContent":${text}`;
  const result = `{${content},"isError":${isError}${isStateless ? STATELESS_RESULT : ""}}`;
  const body = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`;
  return { status: 200, headers: { "content-type": "application/json" }, body };
}
