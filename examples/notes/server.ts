import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { deserialize, serialize } from "node:v8";
import { commentRoutes } from "./comments";
import { notesContract } from "./contract";
import { digestRoutes } from "./digest";
import { type Answer, Refusal, type Routes, readBody, sameSecret } from "./http";
import { noteRoutes } from "./notes";
import { notePage } from "./page";
import { reviewRoutes } from "./review";
import { PEOPLE, type User } from "./rights";
import { seedNotes } from "./seed";
import { LEGAL_ENTITIES, Store } from "./store";

export interface NotesOptions {
  /** Any free port when omitted. */
  port?: number;
  token: string;
  /** Whether to start with the sample notes. Off when omitted. */
  seed?: boolean;
  /** Keeps the records from one start to the next. In memory alone when omitted. */
  file?: string;
}

export interface RunningNotes {
  url: string;
  /** Hangs up on the next write without carrying it out, as a server that is restarting would. */
  dropNextWrite(): void;
  close(): Promise<void>;
}

const ROUTES: Routes = { ...noteRoutes, ...reviewRoutes, ...commentRoutes, ...digestRoutes };

export async function startNotes({ port = 0, token, seed = false, file }: NotesOptions): Promise<RunningNotes> {
  const store = new Store();
  if (file && existsSync(file)) Object.assign(store, deserialize(readFileSync(file)));
  else if (seed) seedNotes(store);
  let dropping = false;

  const server = createServer(async (request, response) => {
    const isWrite = request.method !== "GET";
    if (isWrite && dropping) {
      dropping = false;
      return void request.socket.destroy();
    }
    const answer = await handle(request, store, token).catch(answerForError);
    if (isWrite && file) writeFileSync(file, serialize(store));
    send(response, answer);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    dropNextWrite() {
      dropping = true;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function handle(request: IncomingMessage, store: Store, token: string): Promise<Answer> {
  const { method, headers } = request;
  const origin = `http://127.0.0.1:${request.socket.localPort}`;
  const { pathname, searchParams } = new URL(`${origin}${request.url}`);
  const query = Object.fromEntries(searchParams);

  if (method === "GET" && pathname === "/contract.json") return { status: 200, body: notesContract };
  const page = /^\/(\w+)\/notes\/(\d+)$/.exec(pathname);
  if (method === "GET" && page) {
    const note = store.notes.get(Number(page[2]));
    return notePage(note?.entity === page[1] ? note : undefined, query.secret ?? "");
  }

  const user = authenticate(request, token);
  const [, entityName, collection, id, action = ""] = /^\/api\/(\w+)(\/\w+)(?:\/(\d+)(\/\w+)?)?$/.exec(pathname) ?? [];
  const route = ROUTES[`${method} ${collection}${id ? "/{id}" : ""}${action}`];
  if (!route) throw new Refusal(404, "There is nothing at this address.");
  const entity = LEGAL_ENTITIES.find((known) => known === entityName);
  if (!entity) throw new Refusal(404, "There is no such legal entity.");
  return route({ store, origin, entity, user, id: Number(id), query, headers, body: await readBody(request) });
}

function authenticate({ headers }: IncomingMessage, token: string): User {
  if (!sameSecret(headers.authorization ?? "", `Bearer ${token}`)) throw new Refusal(401, "Send a valid bearer token.");
  const name = headers["x-acting-user"];
  // Only an absent header means the service account: an empty one is a mistake, and must not gain every right.
  if (name === undefined) return "service";
  const person = PEOPLE.find((known) => known === name);
  if (!person) throw new Refusal(403, `X-Acting-User must be one of ${PEOPLE.join(", ")}.`);
  return person;
}

function answerForError(error: unknown): Answer {
  if (error instanceof Refusal) return { status: error.status, body: { message: error.message, errors: error.errors } };
  console.error(error);
  return { status: 500, body: { message: "The request could not be handled.", errors: [] } };
}

function send(response: ServerResponse, { status, headers, body }: Answer): void {
  if (typeof body === "object") {
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  } else {
    response.writeHead(status, headers).end(body);
  }
}
