import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { call, document, integer, listOf, object, ref, string } from "./openapi";

const paging = object({ offset: integer, limit: integer });

/** Tickets and tags, whose only lists are POSTs. */
export const SEARCHED_DOCUMENT = document(
  {
    "/tickets/filter": { post: call(listOf(ref("Ticket")), { body: paging }) },
    "/tickets/{id}": { get: call(ref("Ticket")), patch: call(ref("Ticket"), { body: object({ title: string }) }) },
    "/tags/search": { post: call(listOf(ref("Tag")), { body: paging }) },
    "/tags/{id}": { get: call(ref("Tag")) },
  },
  { Ticket: object({ id: integer, title: string }), Tag: object({ id: integer, name: string }) },
);

/** The App of that document. `posts` are the paths that it was sent a POST at. */
export async function startSearchedApp() {
  const posts = new Set<string>();
  const server = createServer(async (request, response) => {
    const [, kind, last] = request.url.split("/");
    const records = [1, 2, 3].map((id) =>
      kind === "tags" ? { id, name: `Tag ${id}` } : { id, title: `Ticket ${id}` },
    );
    response.setHeader("content-type", "application/json");
    if (request.method !== "POST") return response.end(JSON.stringify(records[Number(last) - 1]));
    posts.add(request.url);
    const { offset = 0, limit = 10 } = await json(request);
    response.end(JSON.stringify(records.slice(offset, offset + limit)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, posts, close: () => server.close().closeAllConnections() };
}
