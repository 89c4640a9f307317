import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { ByteSink } from "@/lib/platform/byte-sink";
import { Problem } from "@/lib/platform/errors";
import type { HttpReply, HttpRequest } from "./message";
import type { Upload } from "./upload";

/** Each proxy appends the address that it saw. Anything further left is only the client's word. */
export function clientAddress({ headers, socket }: IncomingMessage, proxies: number): string {
  const forwarded = proxies > 0 && headers["x-forwarded-for"]?.toString().split(",").at(-proxies)?.trim();
  return forwarded || (socket.remoteAddress ?? "");
}

function tooLarge(maxBytes: number): Problem {
  return new Problem("too_large", `The body is over the limit of ${maxBytes} bytes. Send less at a time.`);
}

function readBody(incoming: IncomingMessage, maxBytes: number, upload?: Upload): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const body = new ByteSink();
    const refuse = (problem: Problem): void => {
      // The rest is read and dropped: closing the socket now would keep the client from seeing the answer.
      incoming.removeAllListeners("data").resume();
      body.take();
      reject(problem);
    };
    const brokeOff = (): void => reject(new Problem("malformed_request", "The body broke off. Send it again."));
    if (incoming.destroyed) return brokeOff();
    if (Number(incoming.headers["content-length"]) > maxBytes) return refuse(tooLarge(maxBytes));
    incoming.on("data", (chunk: Buffer) => {
      const size = body.size + chunk.length;
      const problem = size > maxBytes ? tooLarge(maxBytes) : upload?.growTo(size);
      if (problem) refuse(problem);
      else body.add(chunk);
    });
    incoming.on("end", () => resolve(body.take())).on("error", brokeOff);
  });
}

export function requestFrom(incoming: IncomingMessage, proxies: number): HttpRequest {
  const url = incoming.url ?? "";
  const mark = url.indexOf("?");
  return {
    id: randomUUID(),
    method: incoming.method ?? "GET",
    path: mark < 0 ? url : url.slice(0, mark),
    query: new URLSearchParams(mark < 0 ? undefined : url.slice(mark)),
    headers: incoming.headers,
    address: clientAddress(incoming, proxies),
    bytes: (maxBytes, upload) => readBody(incoming, maxBytes, upload),
  };
}

/** A client that reads nothing for `patienceMs` is cut off, so that it cannot keep an answer in memory. */
export async function sendReply(
  response: ServerResponse,
  requestId: string,
  { status, headers, body }: HttpReply,
  patienceMs = 60_000,
): Promise<void> {
  const head: Record<string, string | number> = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "x-request-id": requestId,
  };
  if (typeof body === "string") head["content-length"] = Buffer.byteLength(body);
  response.writeHead(status, Object.assign(head, headers));
  const isWhole = body === null || typeof body === "string";
  if (isWhole) response.end(body ?? undefined);
  if (!isWhole || response.writableLength > 0) response.setTimeout(patienceMs);
  // A client that leaves mid-stream is no error of the server's.
  if (!isWhole) await pipeline(body, response).catch(() => response.destroy());
}
