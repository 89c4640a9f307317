import type { Method } from "@/lib/contract/catalog";
import { answersJson, type Endpoint, routeOf } from "@/lib/importer/openapi/document/endpoints";
import { openQuery, queryOf } from "@/lib/importer/openapi/document/parameters";
import { ANY, shapeOf, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { findDetail, findRecord, findRecords, type Held, isPureList } from "@/lib/importer/shapes/envelope";
import type { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import { nounOf } from "./found";

/** A GET that ends in one of these does something. */
export const DOES_SOMETHING =
  /^(log_?(in|out|off)|sign_?(in|out|up)|authorize|delete|remove|destroy|reset|send|resend|create|add|update|set|revoke|cancel|start|stop|restart|execute|trigger|refresh|(de)?activate|enable|disable|approve|reject|confirm|(un)?subscribe|(un)?publish|purge|flush|clear|sync)(_|$)/;

const isVague = (shape: Shape): boolean => /^(unknown|object)$/.test(shape.type) && shape.properties.size === 0;

/** The document's operations by route, and what each GET gives. */
export class RouteTable {
  readonly endpoints: readonly Endpoint[];
  readonly #routes: Map<string, Endpoint>;
  readonly #lists = new Map<string, Held | null>();

  constructor(endpoints: readonly Endpoint[]) {
    this.endpoints = endpoints;
    this.#routes = new Map(endpoints.map((each) => [routeOf(each), each]));
  }

  at(method: Method, segments: readonly string[]): Endpoint | undefined {
    return this.#routes.get(`${method} ${shapeOf(segments)}`);
  }

  /** The records that a GET on this route lists, if it lists any. */
  listAt(segments: readonly string[]): Held | null {
    const route = shapeOf(segments);
    if (!this.#lists.has(route)) this.#lists.set(route, this.#findList(segments));
    return this.#lists.get(route) ?? null;
  }

  /** The GET on this route, if it gives one record and needs no input. */
  detailAt(segments: readonly string[]): Endpoint | undefined {
    const get = this.#readAt(segments);
    if (!get?.answer || this.listAt(segments) || openQuery(get).length > 0) return undefined;
    return /^(object|unknown)$/.test(get.answer.type) || this.#isListOfOne(get) ? get : undefined;
  }

  /** Asked for by its id, one of a list's records comes in a list again. */
  #isListOfOne({ path: { segments, params }, answer, summary = "" }: Endpoint): boolean {
    const noun = nounOf(segments);
    const isOne =
      ["id", `${noun}_id`].includes(snake(params.at(-1) ?? "")) || /^\w+ a (specific|single) /i.test(summary);
    if (!answer || segments.at(-1) !== ANY || !isOne) return false;
    const { at, shape } = findDetail(answer, noun);
    return at.at(-1) === "0" && this.listAt(segments.slice(0, -1))?.shape.isLike(shape) === true;
  }

  #readAt(segments: readonly string[]): Endpoint | undefined {
    const get = this.at("GET", segments);
    const word = snake(wordsOf(segments).at(-1) ?? "");
    // "sync_jobs" is a collection, whatever its first word.
    const isCommand = DOES_SOMETHING.test(word) && nounOf(segments) === word;
    return get && answersJson(get) && !isCommand ? get : undefined;
  }

  #findList(segments: readonly string[]): Held | null {
    const get = this.#readAt(segments);
    // JSON:API's routes to relationships give ids, and no records.
    if (!get?.answer || (segments.at(-2) === "relationships" && get.answerType.includes("vnd.api"))) return null;
    const { answer } = get;
    const noun = nounOf(segments);
    if (segments.at(-1) === ANY) {
      const held = findRecords(answer, noun);
      const isOneOfThose = this.listAt(segments.slice(0, -1))?.shape.isLike(findRecord(answer, noun).shape);
      const holdsItsId = answer.find(get.path.params.at(-1) ?? "") !== undefined;
      return held && isPureList(answer, held) && !isOneOfThose && !holdsItsId && !this.#isListOfOne(get) ? held : null;
    }
    const below = this.#readAt([...segments, ANY])?.answer;
    const detail = below ? findRecord(below, noun).shape : undefined;
    const held = findRecords(answer, noun, detail);
    if (held || answer.type === "array") return held;
    // The document does not say, or describes one record where the path promises many.
    const isPlural = noun !== snake(segments.at(-1) ?? "");
    const isPaged = queryOf(get).some(({ word }) => /^(page|offset|cursor|per_page|limit)$/.test(word));
    const isList = isVague(answer)
      ? below || (isPlural && (isPaged || this.at("POST", segments)))
      : (isPlural || isPaged) && detail?.isLike(answer);
    return isList ? { at: [], shape: answer } : null;
  }
}
