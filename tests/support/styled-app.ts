import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Style } from "./api-styles";

/** An App on loopback with 23 tickets. It serves its document, and only the routes that the document has. */
export async function startStyledApp(style: Style, { more = (_: number): object => ({}), idField = "id" } = {}) {
  const tickets: Record<string, unknown>[] = Array.from({ length: 23 }, (_, at) => ({
    id: at + 1,
    title: `Ticket ${at + 1}`,
    state: "open",
    ...more(at + 1),
  }));
  const { basePath = "", wrap = (record) => record, unwrap = (body) => JSON.parse(body) } = style;
  const [collection, member] = Object.keys((style.document as { paths: object }).paths).map(
    (path) => new RegExp(`^${basePath}${path.replace(/\{\w+\}/, "([^/.]+)")}$`),
  );
  const requests: { method?: string; type?: string }[] = [];

  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url ?? "", `http://${headers.host}`);
    const answer = (status: number, body: unknown, extra = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...extra }).end(JSON.stringify(body));
    if (url.pathname === "/openapi.json") return answer(200, style.document);
    requests.push({ method, type: headers["content-type"] });
    if (headers[style.authorization[0]] !== style.authorization[1]) return answer(401, { message: "Who are you?" });
    const written = method === "GET" ? {} : unwrap(await text(request), headers["content-type"] ?? "");
    if (collection?.test(url.pathname)) {
      if (method === "POST")
        return answer(201, wrap(tickets[tickets.push({ id: tickets.length + 1, state: "open", ...written }) - 1]));
      const page = style.list(tickets, url.searchParams, url);
      return answer(200, page.body, page.headers);
    }
    const at = tickets.findIndex((each) => String(each[idField]) === member?.exec(url.pathname)?.[1]);
    if (at < 0 || (method !== "GET" && method !== style.update)) return answer(404, { message: "Not found" });
    if (method !== "GET") tickets[at] = { ...(method === "PUT" ? { id: at + 1 } : tickets[at]), ...written };
    return answer(200, wrap(tickets[at]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, tickets, requests, close: () => server.close().closeAllConnections() };
}
