import { z } from "zod";
import {
  type Call,
  type Connector,
  type List,
  type Page,
  type Payload,
  type ProbeResult,
  type RawRecord,
  type RawRequest,
  type Sender,
  Throttled,
  type Write,
} from "@/lib/connectors/connector";
import { versionToSend, withVersionInJson } from "@/lib/connectors/shared/added-values";
import { carriesMarker, findInList, requireSameId } from "@/lib/connectors/shared/find-record";
import { pagingValues } from "@/lib/connectors/shared/page-styles";
import { type PageSource, readFrom, totalIn } from "@/lib/connectors/shared/paging";
import type { App, Dialect, Operation, Resource, Target } from "@/lib/contract/catalog";
import { type ListArguments, listParams } from "@/lib/contract/records/list-arguments";
import { recordId, recordKey, typedValue } from "@/lib/contract/records/target";
import type { PinnedTool } from "@/lib/contract/schema/mcp";
import { MARKER_PARAM } from "@/lib/contract/template";
import { canonicalText, withValue } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import { fillArguments, inputArguments, readArguments } from "./arguments";
import { outcomeOf, readsLikeError } from "./outcome";
import type { PinnedServer } from "./pinned-server";
import { problemOfDenial, sentence } from "./problem";
import { type Answer, answerOf, errorAnswer, recordIn, recordsIn, shownResult, verdictOf, wordsOf } from "./result";

/** The arguments are JSON text, so that long integers survive being stored. */
const payloadSchema = z.object({ tool: z.string(), arguments: z.string() });

function misread({ operation }: Call, answer: Answer, lacks: string): Problem {
  const held = answer.leftOut.length > 0 ? ` It holds content that is not text: ${answer.leftOut.join(", ")}.` : "";
  const cure = `An owner must check "mcp" for ${operation.name} in the Contract.`;
  return new Problem("app_error", `The result of ${operation.tool} holds no ${lacks}.${held} ${cure}`);
}

/** Reaches an App through the tools of its MCP server. A payload is a tool's name and arguments. */
export class McpConnector implements Connector {
  readonly #server: PinnedServer;
  readonly #pins: App["pins"];

  constructor(server: PinnedServer, app: App) {
    this.#server = server;
    this.#pins = app.pins;
  }

  list({ resource, operation }: Omit<Call, "target">, args: ListArguments): List {
    // A detail that searches the list shares its tool, but not its paging.
    const list = resource.operations.list.supported ? resource.operations.list : operation;
    const params = listParams(resource, args);
    return {
      identity: canonicalText(params),
      readPage: ({ target, ...request }) => {
        const call = { resource, operation: list, target };
        return readFrom(this.#pagesOf(call, params), call, request);
      },
    };
  }

  async readRecord(call: Call): Promise<RawRecord | null> {
    const { resource, operation } = call;
    if (operation.inList) return findInList(call, this.list(call, {}));
    const pin = this.#pinOf(operation);
    const answer = await this.#read(call, pin, readArguments(call, pin));
    if (!answer) return null;
    const raw = recordIn(resource, operation.http, answer);
    const hasId = !!raw && recordId(resource, raw) !== null;
    // Taken for the record, an error would look like a change of every field.
    if (!hasId && readsLikeError(call, answer, false)) throw failure(call, operation.http, answer);
    if (raw === null && answer.leftOut.length === 0) return null;
    if (!raw) throw misread(call, answer, `single ${resource.key}`);
    if (hasId) requireSameId(call, raw);
    return { raw: hasId ? raw : withId(call, raw), version: null };
  }

  async readAction(call: Call, input: JsonObject): Promise<Json> {
    const { resource, operation } = call;
    const pin = this.#pinOf(operation);
    const answer = await this.#read(call, pin, inputArguments(call, pin, input, null));
    if (!answer) throw new Problem("not_found", `The App found nothing for ${operation.name}. Check the input.`);
    return shownResult(resource, operation, answer);
  }

  async probe(write: Write): Promise<ProbeResult> {
    const { resource, operation, marker } = write;
    const { probe } = operation;
    if (!probe) throw new Error(`${operation.name} has no probe`);
    const pin = this.#pinOf(probe);
    const input = fillArguments(write, pin, probe.arguments, { others: { [MARKER_PARAM]: marker } });
    const answer = await this.#read(write, pin, input, probe.http);
    const records = answer ? recordsIn(resource, answer, probe.recordsAt) : [];
    if (!records)
      throw misread({ ...write, operation: { ...operation, tool: pin.name } }, answer as Answer, "list of records");
    const marked = records.find((record) => carriesMarker(resource, operation, record, marker)) ?? null;
    return { marked, others: marked ? 0 : records.length };
  }

  async testRead(call: Call): Promise<Page | null> {
    if (call.operation.kind !== "list") return this.readAction(call, {}).then(() => null);
    return this.list(call, {}).readPage({ target: call.target, limit: 1, position: null });
  }

  requireCallable(operation: Operation): Promise<void> {
    return this.#server.refuseIfPaused(this.#pinOf(operation));
  }

  prepare(write: Write, input: JsonObject, current: JsonObject | null): Payload {
    const pin = this.#pinOf(write.operation);
    const given = inputArguments(write, pin, input, current);
    this.#server.refuseReserved(given);
    return { tool: pin.name, arguments: stringifyJson(given) };
  }

  async sender(write: Write, stored: Payload, current: RawRecord | null): Promise<Sender> {
    const { tool, arguments: approved } = payloadSchema.parse(stored);
    const version = versionToSend(write, current);
    const text = version === null ? approved : withVersionInJson(approved, write.marker, version);
    const send = await this.#server.prepareWrite(this.#pinOf({ tool }), parseJson(text) as JsonObject);
    return { payload: { tool, arguments: text }, send: async () => outcomeOf(write, await send()) };
  }

  /** A record is known by its server, and by the call that reads it. */
  recordKey(resource: Resource, target: Target): string {
    const { detail } = resource.operations;
    const pin = detail.supported && !detail.inList ? this.#pinOf(detail) : null;
    const place =
      pin && detail.supported
        ? pin.name + canonicalText(readArguments({ resource, operation: detail, target }, pin))
        : recordKey(resource, target);
    return sha256(`${this.#server.address} ${place}`);
  }

  #pinOf({ tool }: Pick<Operation, "tool">): PinnedTool {
    const pin = this.#pins.get(tool ?? "");
    if (!pin) throw new Error(`The tool ${tool} is not pinned`);
    return pin;
  }

  #pagesOf(call: Call, params: JsonObject): PageSource {
    const { resource, operation } = call;
    const { http } = operation;
    const pin = this.#pinOf(operation);
    const paging = { ...http.pagination, key: "mcp.pagination", isTyped: true };
    const fetch: PageSource["fetch"] = async ({ token, size }) => {
      const answer = await this.#read(
        call,
        pin,
        readArguments(call, pin, { ...params, ...pagingValues(paging, token, size) }),
      );
      if (!answer) return null;
      const records = recordsIn(resource, answer, http.records_at);
      if (!records && readsLikeError(call, answer, false)) throw failure(call, http, answer);
      if (!records || (records.length === 0 && answer.leftOut.length > 0))
        throw misread(call, answer, "list of records");
      return { body: answer.body, records, total: totalIn(http, answer.body) };
    };
    return { paging, fetch };
  }

  /** Null where the Contract's test says that nothing is there. Any other error is thrown. */
  async #read(call: Call, pin: PinnedTool, input: JsonObject, http = call.operation.http): Promise<Answer | null> {
    const reply = await this.#server.read(pin, input);
    if (reply.kind !== "result" && reply.kind !== "error") throw problemOfDenial(reply);
    const answer = reply.kind === "result" ? answerOf(reply.value, http) : errorAnswer(reply.words);
    const verdict = verdictOf(http, answer);
    if (verdict === "absent") return null;
    if (verdict === "throttled") {
      const said = sentence("The App asks for fewer calls", wordsOf(call.resource, http, answer));
      throw new Throttled("app_rejected", `${said} Wait, then try again.`, { retryAfterSeconds: 1 });
    }
    if (reply.kind === "error") throw problemOfDenial(reply);
    if (verdict || answer.isError) throw failure(call, http, answer);
    return answer;
  }
}

function failure({ resource }: Call, http: Dialect, answer: Answer): Problem {
  return new Problem("app_rejected", sentence("The tool reported an error", wordsOf(resource, http, answer)));
}

/** A file's text does not repeat its path. */
function withId({ resource, target }: Call, raw: JsonObject): JsonObject {
  return resource.idFields.reduce((record, { name, field }) => {
    const place = field ?? (resource.fields.has(name) ? name : "id");
    return withValue(
      record,
      resource.fields.has(place) ? [place] : place.split("."),
      typedValue(resource, target, { name, field: null }),
    );
  }, raw);
}

export function describeCall(payload: Payload): RawRequest {
  const { tool, arguments: body } = payloadSchema.parse(payload);
  return { method: "tools/call", path: tool, body };
}
