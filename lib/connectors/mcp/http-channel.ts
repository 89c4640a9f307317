import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  type RequestOptions,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Limits } from "@/lib/platform/limits";
import { VERSION } from "@/lib/platform/package-root";
import type { Credential } from "@/lib/upstream/credential";
import { faultOfBody } from "@/lib/upstream/faults";
import { isSuccess } from "@/lib/upstream/messages";
import { readAnswer, Undecodable } from "@/lib/upstream/read-answer";
import { redactorOf } from "@/lib/upstream/redact";
import type { WireAnswer, WireRequest, WireResult } from "@/lib/upstream/transport";
import type { Channel, Dialer, Trip } from "./channel";
import { textForClient, textFromClient } from "./long-integers";

/** Carries a trip's number through the library. It is not sent. */
const TRIP_HEADER = "x-trip";

export const BROKEN_OFF = { reason: "The stream ended before the answer." };

export interface HttpServer {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly credential: Credential;
  readonly limits: Limits;
  /** Sends once, and follows no redirect. */
  send(request: WireRequest): Promise<WireResult>;
}

/** Left to itself, the library waits out its timeout for an answer that can no longer come. */
class PromptTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    // If the answer did come, the client no longer knows this id.
    const error = { code: INTERNAL_ERROR, message: BROKEN_OFF.reason, data: BROKEN_OFF };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

function utf8Decoder(): (bytes: Uint8Array, stream: boolean) => string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return (bytes, stream) => {
    try {
      return decoder.decode(bytes, { stream });
    } catch (cause) {
      throw new Undecodable("The body is not UTF-8", { cause });
    }
  };
}

/** Passes events on line by line. They must flow, since a server may wait for a reply before it answers. */
function eventStream(limits: Limits, fail: (error: unknown) => void) {
  const decode = utf8Decoder();
  const checked = (line: string): string => (line.startsWith("data:") ? textForClient(line, limits) : line);
  let queue: ReadableStreamDefaultController<Uint8Array> | null = null;
  let unfinished = "";
  const end = (): void => {
    queue?.close();
    queue = null;
  };
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      queue = controller;
    },
    cancel() {
      queue = null;
    },
  });
  function take(chunk: Buffer): void {
    try {
      const [first = "", ...others] = decode(chunk, true).split("\n");
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? "";
      if (lines.length > 0) queue?.enqueue(Buffer.from(`${lines.map(checked).join("\n")}\n`));
    } catch (error) {
      fail(error);
      end();
    }
  }
  return { body, take, end };
}

function responseOf({ status, headers }: Omit<WireAnswer, "body">, body: ReadableStream | string): Response {
  const read = Object.entries(headers).filter(([name]) => name === "content-type" || name === "mcp-session-id");
  return new Response(body || null, { status, headers: read });
}

/** Streamable HTTP. The library gets no credential and no way to the network but this, so it can repeat nothing. */
class HttpChannel implements Channel {
  readonly transport: StreamableHTTPClientTransport;
  readonly #server: HttpServer;
  readonly #opening: Trip;
  readonly #trips = new Map<string, Trip>();
  #tripsMade = 0;

  constructor(server: HttpServer, opening: Trip) {
    this.#server = server;
    this.#opening = opening;
    // "follow" leaves redirects to the fetch, which follows none.
    this.transport = new PromptTransport(new URL(server.url), {
      fetch: (_url, init = {}) => this.#fetch(init),
      redirectPolicy: "follow",
    });
  }

  async during<Result>(trip: Trip, request: (options: RequestOptions) => Promise<Result>): Promise<Result> {
    const number = String(++this.#tripsMade);
    this.#trips.set(number, trip);
    try {
      return await request({ headers: { [TRIP_HEADER]: number } });
    } finally {
      this.#trips.delete(number);
    }
  }

  async close(): Promise<void> {
    // Only a courtesy, so that the server need not keep the session.
    this.transport.terminateSession().catch(() => {});
    await this.transport.close();
  }

  #fetch({ method = "GET", headers: given, body }: RequestInit): Promise<Response> {
    const { [TRIP_HEADER]: number = "", ...headers } = Object.fromEntries(new Headers(given));
    // A GET may take up an awaited answer where it was cut. For anything else that a server wants to say, nobody listens.
    const resumes = "last-event-id" in headers && this.#trips.size > 0;
    if (method === "GET" && !resumes) return Promise.resolve(new Response(null, { status: 405 }));
    const trip = this.#trips.get(number) ?? this.#opening;
    trip.rejection = undefined;
    return this.#send(trip, this.#requestOf(trip, method, headers, typeof body === "string" ? body : null));
  }

  #requestOf(
    { write, timeoutMs }: Trip,
    method: string,
    own: Record<string, string>,
    body: string | null,
  ): WireRequest {
    const { url, credential, limits } = this.#server;
    const { origin, pathname, search } = new URL(url);
    const query = [search.slice(1), new URLSearchParams([...credential.query]).toString()].filter(Boolean).join("&");
    const headers = {
      "user-agent": `Countersign/${VERSION}`,
      ...this.#server.headers,
      ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, textFromClient(value)])),
      ...credential.headers,
    };
    const path = pathname + (query && `?${query}`);
    return {
      origin,
      path,
      method,
      headers,
      body: body && textFromClient(body),
      write,
      timeoutMs,
      maxBytes: limits.answer_bytes,
    };
  }

  #send(trip: Trip, request: WireRequest): Promise<Response> {
    const { limits, credential } = this.#server;
    const noteDamage = (error: unknown): void => {
      trip.failure ??= { left: true, fault: faultOfBody(error), code: "damaged answer" };
    };
    const read = async (answer: WireAnswer): Promise<Response> => {
      if (isSuccess(answer)) return responseOf(answer, textForClient(utf8Decoder()(answer.body, false), limits));
      trip.rejection = await readAnswer(answer, redactorOf(credential), limits);
      return responseOf(answer, answer.body.toString());
    };
    return new Promise((resolve, reject) => {
      let events: ReturnType<typeof eventStream> | undefined;
      const stream: WireRequest["stream"] = (head) => {
        if (head.status !== 200 || !/^text\/event-stream/i.test(head.headers["content-type"] ?? "")) return null;
        events = eventStream(limits, noteDamage);
        resolve(responseOf(head, events.body));
        return events.take;
      };
      this.#server
        .send({ ...request, stream })
        .then(async (result) => {
          if (!result.ok) trip.failure ??= result;
          if (events) events.end();
          else if (result.ok) resolve(await read(result.answer));
          else reject(new Error(result.fault));
        })
        .catch((error) => {
          noteDamage(error);
          reject(error);
        });
    });
  }
}

export function httpDialer(server: HttpServer): Dialer {
  // Some older servers answer the newer generation's first request with a 500.
  return { negotiations: ["auto", "legacy"], dial: (opening) => new HttpChannel(server, opening) };
}
