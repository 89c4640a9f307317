import { connect } from "node:net";

/** A socket to a server of the test's own, for what no HTTP client would send. */
export function rawConnection(url: string) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on("error", () => {});
  let received = "";
  socket.on("data", (chunk) => {
    received += chunk;
  });
  return { socket, received: () => received, closed: new Promise((resolve) => socket.on("close", resolve)) };
}

/** Begins a call of `data_detail`, and leaves its body to the test. Without a length, the body is chunked. */
export function beginCall({ url, token }: { url: string; token?: string }, length?: number) {
  const raw = rawConnection(url);
  const framing = length === undefined ? "transfer-encoding: chunked" : `content-length: ${length}`;
  raw.socket.write(
    `POST /api/v1/tools/data_detail HTTP/1.1\r\nhost: gateway\r\nauthorization: Bearer ${token}\r\n${framing}\r\n\r\n`,
  );
  return raw;
}

export function chunk(text: string): string {
  return `${text.length.toString(16)}\r\n${text}\r\n`;
}
