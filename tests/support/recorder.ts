import { once } from "node:events";
import {
  createServer,
  request as httpRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { parse as parseQuery } from "node:querystring";
import { buffer } from "node:stream/consumers";

export interface RecordedRequest {
  method: string;
  /** As it was sent: still encoded, and without the query. */
  path: string;
  /** A parameter that was repeated has a list of values. */
  query: Record<string, string | string[]>;
  headers: IncomingHttpHeaders;
  /** Parsed when it is JSON, null when it is empty, and otherwise the text. */
  body: unknown;
  /** Whether it went on to the App. */
  forwarded: boolean;
}

export interface Answer {
  status: number;
  headers?: OutgoingHttpHeaders;
  /** A string or Buffer is sent as it is, anything else as JSON. */
  body?: unknown;
}

export interface Exchange {
  request: RecordedRequest;
  /** Sends the request to the App, once however often it is called. The client does not get the answer yet. */
  forward(): Promise<Answer>;
  respond(answer: Answer): void;
  /** Resets the client's socket. */
  reset(): void;
}

export interface Match {
  method?: string;
  /** The whole path, or a pattern. */
  path?: string | RegExp;
  /** How many requests to take. All of them when omitted. */
  times?: number;
}

/** If it returns without having responded or reset, the client gets the App's answer. */
export type Handler = (exchange: Exchange) => unknown;

export interface Recorder {
  /** Stands in for the upstream's origin. Paths pass through unchanged. */
  url: string;
  /** Everything that arrived, in order, whether or not it was forwarded. */
  requests: RecordedRequest[];
  /** The requests other than GET, HEAD and OPTIONS. */
  writes(): RecordedRequest[];
  /** The earliest interception that matches takes a request. Gives a function that removes this one. */
  intercept(match: Match, handler: Handler): () => void;
  /** Keeps the next matching request from the App until it is released. */
  hold(match: Omit<Match, "times">): { arrived: Promise<RecordedRequest>; release(): void };
  /** Forgets all requests and interceptions. */
  clear(): void;
  /** Throws the first error that a handler threw, so that a failed assertion in one is not lost. */
  close(): Promise<void>;
}

/**
 * A proxy on loopback that logs what an App is sent, and can get in the way:
 *
 *     recorder.intercept({ method: "PATCH", times: 1 }, async ({ forward, reset }) => {
 *       await forward(); // the App writes,
 *       reset(); // and the client never hears of it
 *     });
 */
export async function startRecorder(upstreamUrl: string): Promise<Recorder> {
  const requests: RecordedRequest[] = [];
  const interceptions = new Set<Match & { times: number; handler: Handler }>();
  const failures: unknown[] = [];

  function takeHandler(request: RecordedRequest): Handler | undefined {
    const found = [...interceptions].find((interception) => interception.times > 0 && matches(interception, request));
    if (found) found.times--;
    return found?.handler;
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const request = record(incoming, body);
    requests.push(request);
    let answer: Promise<Answer> | undefined;
    let settled = false;
    const exchange: Exchange = {
      request,
      forward() {
        request.forwarded = true;
        answer ??= forward(upstreamUrl, incoming, body);
        return answer;
      },
      respond(given) {
        settled = true;
        respond(response, given);
      },
      reset() {
        settled = true;
        if (!incoming.socket.destroyed) incoming.socket.resetAndDestroy();
      },
    };
    try {
      await takeHandler(request)?.(exchange);
    } catch (error) {
      failures.push(error);
      throw error;
    }
    if (!settled) exchange.respond(await exchange.forward());
  }

  const server = createServer((incoming, response) => void relay(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");

  function intercept(match: Match, handler: Handler): () => void {
    const interception = { ...match, times: match.times ?? Number.POSITIVE_INFINITY, handler };
    interceptions.add(interception);
    return () => void interceptions.delete(interception);
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    writes: () => requests.filter(({ method }) => !["GET", "HEAD", "OPTIONS"].includes(method)),
    intercept,
    hold(match) {
      let release = (): void => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      const arrived = new Promise<RecordedRequest>((resolve) => {
        intercept({ ...match, times: 1 }, ({ request }) => {
          resolve(request);
          return released;
        });
      });
      return { arrived, release };
    },
    clear() {
      requests.length = 0;
      interceptions.clear();
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (failures.length > 0) throw failures[0];
    },
  };
}

function matches({ method, path }: Match, request: RecordedRequest): boolean {
  if (method !== undefined && method !== request.method) return false;
  return path instanceof RegExp ? request.path.search(path) >= 0 : path === undefined || path === request.path;
}

function record({ method = "", url = "", headers }: IncomingMessage, body: Buffer): RecordedRequest {
  const [path = ""] = url.split("?");
  const query = { ...parseQuery(url.slice(path.length + 1)) } as RecordedRequest["query"];
  return { method, path, query, headers, body: parseBody(body.toString()), forwarded: false };
}

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text || "null");
  } catch {
    return text;
  }
}

/** The Host header stays the recorder's, so that an App which builds links from it points back here. */
async function forward(upstreamUrl: string, { method, url, headers }: IncomingMessage, body: Buffer): Promise<Answer> {
  // A connection of its own: the reset of an idle one would be a fault that no test asked for.
  const options = { method, path: url, headers: { ...headers, connection: "close" }, agent: false };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    httpRequest(upstreamUrl, options, resolve).on("error", reject).end(body);
  });
  // Framing is dropped, so that a handler can put another body under the same headers.
  const { connection: _connection, "content-length": _length, "transfer-encoding": _chunks, ...rest } = answer.headers;
  return { status: answer.statusCode ?? 502, headers: rest, body: await buffer(answer) };
}

function respond(response: ServerResponse, { status, headers, body }: Answer): void {
  if (body === undefined || typeof body === "string" || Buffer.isBuffer(body)) {
    response.writeHead(status, headers).end(body);
  } else {
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  }
}
