import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  ProtocolError,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { HINTS, type Server, type Tool } from "@/lib/contract/schema/mcp";
import { collect } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import { VERSION } from "@/lib/platform/package-root";
import type { Credential } from "@/lib/upstream/credential";
import { type Fault, problemOfFault } from "@/lib/upstream/faults";
import type { AppAnswer } from "@/lib/upstream/messages";
import { bodyOf } from "@/lib/upstream/read-answer";
import { redactorOf } from "@/lib/upstream/redact";
import type { Exchange } from "@/lib/upstream/upstream";
import type { Channel, Dialer, Negotiation, Trip } from "./channel";
import { BROKEN_OFF } from "./http-channel";
import { textFromClient, valueForClient } from "./long-integers";

/** A tool's result, with no secret in it. */
export interface ToolResult {
  readonly isError: boolean;
  readonly structured: Json | undefined;
  readonly texts: readonly string[];
  /** What else it held, such as "image (image/png)". */
  readonly leftOut: readonly string[];
  /** Reads a text as JSON where it is that. Throws a Problem past a limit. */
  parse(text: string): Json;
}

/** The ways in which a server answers without a result. */
export type Denial =
  | { kind: "error"; code: number; words: string }
  | { kind: "rejection"; answer: AppAnswer }
  | { kind: "input_required" };

export type Reply<Value> = { kind: "result"; value: Value } | Denial;

/** Whom a session's Problems are about, and how long that server has for an answer. */
export type Party = { readonly name: string; readonly timeoutMs: number };

/** So that the wire's own timeout comes first. It knows whether the request left. */
const TIMEOUT_MARGIN_MS = 50;
const MOST_TOOL_PAGES = 200;

type Open = { client: Client; channel: Channel };

/** One conversation with a server, under one credential. It opens at its first request, and sends each request once. */
export class Session {
  readonly credential: Credential;
  /** Once it is, a new session must take its place. */
  isSpent = false;
  /** The server's tools as last listed, unless it has said since that they changed. */
  listed: { at: number; tools: ReadonlyMap<string, Tool> } | null = null;
  readonly #dialer: Dialer;
  readonly #limits: Limits;
  #opening: Promise<Exchange<Reply<Open>>> | null = null;
  #channel: Channel | null = null;

  constructor(dialer: Dialer, credential: Credential, limits: Limits) {
    this.#dialer = dialer;
    this.credential = credential;
    this.#limits = limits;
  }

  /** `timeoutMs` is for all the pages together. */
  async listTools(party: Party, timeoutMs: number): Promise<Exchange<Reply<Server>>> {
    const [at, deadline] = [performance.now(), performance.now() + timeoutMs];
    const { server_tools, answer_bytes } = this.#limits;
    const tools = new Map<string, Tool>();
    let [cursor, bytes]: [string | undefined, number] = [undefined, 0];
    for (let pages = 0; pages < MOST_TOOL_PAGES && tools.size <= server_tools && bytes <= answer_bytes; pages++) {
      const trip = { write: false, timeoutMs: Math.max(1, deadline - performance.now()) };
      const exchange = await this.#request(party, trip, async (client, options) => {
        const page = await client.request({ method: "tools/list", params: cursor ? { cursor } : {} }, options);
        const text = JSON.stringify(page.tools);
        bytes += text.length;
        for (const tool of this.#parse(textFromClient(text)) as ListedTool[]) tools.set(tool.name, toolOf(tool));
        cursor = page.nextCursor;
        return {
          name: redactorOf(this.credential).text(client.getServerVersion()?.name ?? ""),
          tools: [...tools.values()],
        };
      });
      if (exchange.kind !== "answered" || exchange.answer.kind !== "result") {
        // A process that cannot even do this is stuck.
        this.isSpent = true;
        return exchange;
      }
      if (!cursor && tools.size <= server_tools) {
        this.listed = { at, tools };
        return exchange;
      }
    }
    const fault = `The server behind "${party.name}" lists more than ${server_tools} tools, ${MOST_TOOL_PAGES} pages or ${answer_bytes} bytes of them.`;
    throw new Problem("app_error", `${fault} Have it offer fewer.`);
  }

  callTool(party: Party, trip: Trip, tool: Tool, input: JsonObject): Promise<Exchange<Reply<ToolResult>>> {
    const { name } = tool;
    // Given the definition, the library never lists the tools and calls again. Given no output schema, it does not
    // throw over the result of a write that has run.
    const toolDefinition = { name, inputSchema: valueForClient(tool.input_schema) as ListedTool["inputSchema"] };
    return this.#request(party, trip, async (client, options) =>
      this.#resultOf(
        party,
        await client.callTool({ name, arguments: valueForClient(input) }, { ...options, toolDefinition }),
      ),
    );
  }

  async close(): Promise<void> {
    this.isSpent = true;
    await this.#channel?.close();
  }

  async #request<Value>(
    party: Party,
    trip: Trip,
    request: (client: Client, options: RequestOptions) => Promise<Value>,
  ): Promise<Exchange<Reply<Value>>> {
    this.#opening ??= this.#open(party, trip.timeoutMs);
    const opened = await this.#opening;
    if (opened.kind !== "answered") return opened;
    if (opened.answer.kind !== "result") return { ...opened, answer: opened.answer };
    const { client, channel } = opened.answer.value;
    const timeout = trip.timeoutMs + TIMEOUT_MARGIN_MS;
    const exchange = await this.#exchange(
      party,
      trip,
      channel.during(trip, (options) => request(client, { ...options, timeout })),
    );
    // Listing the tools again shows whether the server is still well.
    if (exchange.kind !== "answered") this.listed = null;
    // The server has forgotten the session, or the token is no longer good.
    const status = trip.rejection?.status;
    const isForgotten = (status === 404 || status === 400) && channel.transport.sessionId !== undefined;
    this.isSpent ||= isForgotten;
    return exchange.kind === "answered" && isForgotten ? { ...exchange, mayChange: true } : exchange;
  }

  async #open(party: Party, timeoutMs: number): Promise<Exchange<Reply<Open>>> {
    const deadline = performance.now() + timeoutMs;
    const attempt = async ([mode, ...others]: readonly Negotiation[]): Promise<Exchange<Reply<Open>>> => {
      const trip: Trip = { write: false, timeoutMs: Math.max(1, deadline - performance.now()) };
      const exchange = await this.#exchange(party, trip, this.#connect(mode, trip));
      if (exchange.kind === "answered" && exchange.answer.kind === "result") return exchange;
      await this.#channel?.close();
      const isRefused = [401, 403, 429].includes(trip.rejection?.status ?? 0);
      if (others.length > 0 && exchange.kind === "answered" && !isRefused && !this.isSpent) return attempt(others);
      this.isSpent = true;
      return exchange;
    };
    return attempt(this.#dialer.negotiations);
  }

  async #connect(mode: Negotiation, trip: Trip): Promise<Open> {
    // It declares no capability, so a request for input, sampling or roots is declined.
    const client = new Client(
      { name: "countersign", version: VERSION },
      { versionNegotiation: { mode }, inputRequired: { autoFulfill: false } },
    );
    client.setNotificationHandler("notifications/tools/list_changed", () => {
      this.listed = null;
    });
    const channel = this.#dialer.dial(trip);
    this.#channel = channel;
    await client.connect(channel.transport, { timeout: trip.timeoutMs + TIMEOUT_MARGIN_MS });
    client.onclose = () => {
      this.isSpent = true;
    };
    return { client, channel };
  }

  /** What became of a request, by the channel's notes and the library's error. */
  async #exchange<Value>(party: Party, trip: Trip, request: Promise<Value>): Promise<Exchange<Reply<Value>>> {
    const failed = (fault: Fault, code = "", left = true): Exchange<never> => ({
      kind: left ? "ambiguous" : "not_sent",
      fault,
      problem: problemOfFault(this.#limits, party, fault, code),
    });
    try {
      const value = await request;
      this.credential.answered?.(200);
      return { kind: "answered", answer: { kind: "result", value } };
    } catch (error) {
      const { failure, rejection } = trip;
      if (failure) return failed(failure.fault, failure.code, failure.left);
      if (error instanceof ProtocolError) {
        if (error.data === BROKEN_OFF) return failed("network", "the stream ended early");
        const words = redactorOf(this.credential).text(error.message);
        return { kind: "answered", answer: { kind: "error", code: error.code, words } };
      }
      if (rejection) {
        const mayChange = this.credential.answered?.(rejection.status);
        return { kind: "answered", answer: { kind: "rejection", answer: rejection }, mayChange };
      }
      const code = error instanceof SdkError ? error.code : null;
      if (code === SdkErrorCode.UnsupportedResultType) return { kind: "answered", answer: { kind: "input_required" } };
      if (code === SdkErrorCode.RequestTimeout) return failed("timeout");
      if (code === SdkErrorCode.ConnectionClosed) return failed("network", "the connection closed");
      return failed(error instanceof RangeError ? "too_large" : "malformed");
    }
  }

  #parse(text: string): Json {
    return bodyOf(text, redactorOf(this.credential), this.#limits);
  }

  #resultOf(party: Party, { isError = false, structuredContent, content = [] }: CallToolResult): ToolResult {
    const redact = redactorOf(this.credential);
    const [texts, leftOut]: [string[], string[]] = [[], []];
    for (const block of content) {
      const held = block.type === "resource" ? block.resource : block;
      if ("text" in held) texts.push(redact.text(held.text));
      else leftOut.push(redact.text(held.mimeType ? `${block.type} (${held.mimeType.slice(0, 100)})` : block.type));
    }
    const parse = (text: string): Json => {
      try {
        return this.#parse(text);
      } catch {
        throw problemOfFault(this.#limits, party, "too_large", "");
      }
    };
    const structured =
      structuredContent === undefined ? undefined : this.#parse(textFromClient(JSON.stringify(structuredContent)));
    return { isError, structured, texts, leftOut, parse };
  }
}

function toolOf({ name, description, inputSchema, outputSchema, annotations }: ListedTool): Tool {
  const hints = collect(HINTS, (hint) => annotations?.[hint as (typeof HINTS)[number]]);
  return {
    name,
    ...(description && { description }),
    input_schema: inputSchema as JsonObject,
    ...(Object.keys(hints).length > 0 && { hints }),
    ...(isObject(outputSchema) && { output_schema: outputSchema }),
  };
}
