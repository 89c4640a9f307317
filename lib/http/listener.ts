import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { Problem } from "@/lib/platform/errors";
import type { Limits } from "@/lib/platform/limits";
import type { Services } from "@/lib/services";
import type { HttpRequest } from "./message";
import { requestFrom, sendReply } from "./node-server";
import type { Route } from "./route";
import { noteAnswer, router } from "./router";

export type PageHandler = (incoming: IncomingMessage, response: ServerResponse) => Promise<void>;

const API = /^\/(api\/(?!auth\/)|\.well-known\/)/;
const HEADERS_MS = 10_000;

/** The API is served ahead of Next, which would cost several times what a call does. Next gets the pages and sign-in. */
export function listenerFor(services: Services, routes: readonly Route[], pages: PageHandler | null): RequestListener {
  const { config, log, stopping } = services;
  const api = router(services, routes);

  async function serve(incoming: IncomingMessage, response: ServerResponse, request: HttpRequest): Promise<void> {
    const { id } = request;
    if (pages && !API.test(request.path)) {
      const started = performance.now();
      incoming.headers["x-request-id"] = id;
      response.setHeader("x-request-id", id);
      response.on("close", () => noteAnswer(services, request, "page", response.statusCode, started));
      return pages(incoming, response);
    }
    const reply = await api(request);
    if (stopping.aborted) response.setHeader("connection", "close");
    await sendReply(response, id, reply, config.limits.request_seconds * 1000);
  }

  return (incoming, response) => {
    const request = requestFrom(incoming, config.proxies);
    serve(incoming, response, request).catch((err) => {
      log.error({ request_id: request.id, err }, "A request could not be answered");
      response.destroy();
    });
  };
}

function problemOf({ code }: NodeJS.ErrnoException, limits: Limits): Problem {
  if (code === "HPE_HEADER_OVERFLOW")
    return new Problem("too_large", "The address and headers are over the limit of 16 KB. Shorten them.");
  if (code !== "ERR_HTTP_REQUEST_TIMEOUT") return new Problem("malformed_request", "This is not valid HTTP/1.1.");
  const limit = `${HEADERS_MS / 1000} seconds for its headers and ${limits.request_seconds} in all`;
  return new Problem("malformed_request", `The request came too slowly: the limit is ${limit}. Send it again.`);
}

/** Turns away clients that are too slow, or that do not speak HTTP, before any route sees them. */
export function guardConnections(server: Server, { config: { limits }, log }: Services): void {
  server.requestTimeout = limits.request_seconds * 1000;
  server.headersTimeout = Math.min(HEADERS_MS, server.requestTimeout);
  server.on("clientError", (error: NodeJS.ErrnoException, socket: Duplex) => {
    // A browser opens connections ahead of need, and would take an answer on one for that of its next request.
    if (socket.writable && (socket as Socket).bytesRead > 0) {
      const request_id = randomUUID();
      const { body } = problemOf(error, limits);
      const text = JSON.stringify(body);
      const headers = `content-type: application/problem+json\r\ncontent-length: ${text.length}\r\nx-request-id: ${request_id}`;
      socket.write(`HTTP/1.1 ${body.status} Refused\r\nconnection: close\r\n${headers}\r\n\r\n${text}`);
      log.info({ request_id, status: body.status, cause: error.code }, "request");
    }
    socket.destroy();
  });
}
