import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Reply = [status: number, body?: unknown];
type Account = { id: number; version: number; charges: number; entry_count: number; [field: string]: unknown };

/** A write that changed something. `before` is its account just ahead of it. */
export type Applied = { operation: string; id: number; body: Record<string, unknown>; before?: Account };

/** The App of `ledgerContract`. Its log of applied writes is the truth that the gateway's reports are held to. */
export class LedgerApp {
  readonly accounts = new Map<number, Account>();
  readonly entries = new Map<number, Record<string, unknown>>();
  readonly applied: Applied[] = [];
  /** Set these to make the Contract's claims false. */
  readonly flaws = { ignoresKeys: false, dropsMarkers: false, ignoresIfMatch: false };
  url = "";
  readonly #replies = new Map<string, Reply>();
  #lastId = 0;
  readonly #server = createServer(async (request, response) => {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const [status, record] = this.#replay(request, JSON.parse(body || "{}"));
    const version = (record as Account | undefined)?.version;
    response.writeHead(status, { "content-type": "application/json", ...(version && { etag: `"${version}"` }) });
    response.end(JSON.stringify(record));
  });

  async start(port = 0) {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  async close() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Adds an account, as someone outside the gateway would. */
  add(fields = {}): number {
    const id = ++this.#lastId;
    const blank = { name: `Account ${id}`, owner: "finance", state: "open", tags: [], pin: "pin-of-an-account" };
    this.accounts.set(id, { id, ...blank, charges: 0, entry_count: 0, version: 0 });
    this.edit(id, fields);
    return id;
  }

  /** Changes an account, as someone outside the gateway would. */
  edit(id: number, { tag_ids, remark: _, ...fields }: Record<string, unknown>) {
    const account = this.accounts.get(id);
    const tags = Array.isArray(tag_ids) ? { tags: tag_ids.toSorted().map((tag) => ({ id: tag })) } : {};
    if (account) this.accounts.set(id, { ...account, ...fields, ...tags, version: account.version + 1 });
    return this.accounts.get(id);
  }

  #replay(request: IncomingMessage, body): Reply {
    const key = this.flaws.ignoresKeys ? undefined : (request.headers["idempotency-key"] as string | undefined);
    const reply = this.#replies.get(key ?? "") ?? this.#serve(request, body);
    if (key) this.#replies.set(key, reply);
    return reply;
  }

  #serve({ method, url = "", headers }: IncomingMessage, body): Reply {
    const { pathname, searchParams } = new URL(url, this.url);
    const [, , idText, verb, entryId] = pathname.split("/");
    if (!idText && method === "GET") return [200, [...this.accounts.values()]];
    const id = idText ? Number(idText) : this.add(body);
    const before = this.accounts.get(id);
    if (!before) return [404, { message: "No such account" }];
    const apply = (operation: string, status: number, result?: unknown): Reply => {
      this.applied.push({ operation, id, body, before });
      return [status, result];
    };
    if (!idText) return apply("create", 201, before);
    if (method === "GET" && entryId)
      return this.entries.has(Number(entryId)) ? [200, this.entries.get(Number(entryId))] : [404];
    if (method === "GET" && verb) {
      const marker = searchParams.get("client_ref");
      return [
        200,
        [...this.entries.values()].filter((entry) => entry.account === id && (!marker || entry.client_ref === marker)),
      ];
    }
    if (method === "GET") return [200, before];
    const expected = this.flaws.ignoresIfMatch ? undefined : headers["if-match"];
    if (expected && expected !== `"${before.version}"`) return [412, { message: "The account has changed" }];
    if (method === "PATCH") return apply("update", 200, this.edit(id, body));
    if (method === "DELETE") return this.accounts.delete(id) ? apply("delete", 204) : [404];
    if (verb === "close") return apply(verb, 200, this.edit(id, { state: "closed" }));
    if (verb !== "entries") return apply(verb ?? "", 200, this.edit(id, { charges: before.charges + 1 }));
    const entry = { ...(this.flaws.dropsMarkers ? { memo: body.memo } : body), id: this.entries.size + 1, account: id };
    this.entries.set(entry.id, entry);
    this.edit(id, { entry_count: before.entry_count + 1 });
    return apply("entry", 201, entry);
  }
}
