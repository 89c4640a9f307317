import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { Problem } from "@/lib/platform/errors";
import type { HttpReply, HttpRequest } from "./message";

/** Each proxy appends the address that it saw. Anything further left is only the client's word. */
export function clientAddress({ headers, socket }: IncomingMessage, proxies: number): string {
  const hops = String(headers["x-forwarded-for"] ?? "").split(",");
  return (proxies > 0 && hops.at(-proxies)?.trim()) || (socket.remoteAddress ?? "");
}

function readBody(incoming: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void => {
      // The rest is read and dropped: closing the socket now would keep the client from seeing the answer.
      incoming.removeAllListeners("data").resume();
      reject(new Problem("too_large", `The body is over the limit of ${maxBytes} bytes. Send less at a time.`));
    };
    const brokeOff = (): void => reject(new Problem("malformed_request", "The body broke off. Send it again."));
    if (incoming.destroyed) return brokeOff();
    if (Number(incoming.headers["content-length"]) > maxBytes) return refuse();
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) refuse();
      else chunks.push(chunk);
    });
    incoming.on("end", () => resolve(Buffer.concat(chunks))).on("error", brokeOff);
  });
}

export function requestFrom(incoming: IncomingMessage, proxies: number): HttpRequest {
  const [path = "", ...query] = (incoming.url ?? "").split("?");
  return {
    id: randomUUID(),
    method: incoming.method ?? "GET",
    path,
    query: new URLSearchParams(query.join("?")),
    headers: incoming.headers,
    address: clientAddress(incoming, proxies),
    bytes: (maxBytes) => readBody(incoming, maxBytes),
  };
}

export async function sendReply(
  response: ServerResponse,
  requestId: string,
  { status, headers, body }: HttpReply,
): Promise<void> {
  const isWhole = body === null || typeof body === "string";
  response.writeHead(status, {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "x-request-id": requestId,
    ...(typeof body === "string" && { "content-length": Buffer.byteLength(body) }),
    ...headers,
  });
  if (isWhole) response.end(body ?? undefined);
  // A client that leaves mid-stream is no error of the server's.
  else await pipeline(body, response).catch(() => response.destroy());
}
