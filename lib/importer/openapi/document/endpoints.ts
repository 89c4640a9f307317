import type { Method } from "@/lib/contract/catalog";
import type { NotOffered } from "@/lib/contract/schema/contract";
import type { Note } from "@/lib/importer/report";
import { listAt, objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import { Shape } from "@/lib/importer/shapes/shape";
import { snake, summarize } from "@/lib/importer/words";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { follow, METHODS } from "./document";
import { parametersOf } from "./parameters";
import { parsePath, type RoutePath, shapeOf } from "./route-path";

export interface Body {
  readonly mediaType: string;
  readonly schema: Json;
  readonly shape: Shape;
  /** How a form spells its fields. */
  readonly encoding: JsonObject;
}

/** One operation of the document. */
export interface Endpoint {
  /** As the document spells it: `GET /pets/{id}`. */
  readonly label: string;
  readonly method: Method;
  readonly path: RoutePath;
  readonly operationId: string;
  readonly summary: string | undefined;
  /** The start of its description. */
  readonly description: string;
  readonly isDeprecated: boolean;
  readonly parameters: readonly Parameter[];
  readonly body: Body | null;
  /** Null where success is said to have no body. */
  readonly answer: Shape | null;
  readonly answerType: string;
  readonly answerHeaders: readonly string[];
  readonly statuses: readonly string[];
}

const LONGEST_DESCRIPTION = 1000;
/** In order of preference. A JSON Patch is a list of commands, and not a record. */
const JSON_TYPES = [/vnd\.api\+json/, /^application\/json/, /^(?!.*json-patch).*json/, /^(application|\*)\/\*/];
const BODY_TYPES = [...JSON_TYPES, /x-www-form-urlencoded/, /multipart\/form-data/, /./];

function pick(content: JsonObject, wanted: readonly RegExp[]): string | undefined {
  return wanted.map((pattern) => Object.keys(content).find((type) => pattern.test(type))).find(Boolean);
}

function bodyOf(root: JsonObject, declared: Json | undefined): Body | null {
  if (declared === undefined) return null;
  // A body that cannot be found is kept as its reference, so that the operation is left out for that reason.
  const content = objectAt(follow(root, declared)?.content ?? { "application/json": { schema: declared } });
  const mediaType = pick(content, BODY_TYPES);
  if (!mediaType) return null;
  const { schema = {}, encoding } = objectAt(content[mediaType]);
  return { mediaType, schema, shape: Shape.of(root, schema), encoding: objectAt(encoding) };
}

function answerOf(root: JsonObject, responses: JsonObject): Pick<Endpoint, "answer" | "answerType" | "answerHeaders"> {
  const codes = Object.keys(responses);
  const status = codes.find((code) => /^2/.test(code)) ?? codes.find((code) => /^30[1237]$/.test(code)) ?? "default";
  const response = follow(root, responses[status]) ?? {};
  const answerHeaders = Object.keys(objectAt(response.headers));
  if (status === "204") return { answer: null, answerType: "application/json", answerHeaders };
  const content = objectAt(response.content);
  const answerType = status.startsWith("3") ? "a redirect" : (pick(content, [...JSON_TYPES, /./]) ?? "*/*");
  const media = objectAt(content[answerType]);
  // Some generators point an answer straight at a schema.
  const described = Shape.of(root, media.schema ?? (response.properties ? response : undefined));
  const example = media.example ?? follow(root, Object.values(objectAt(media.examples))[0])?.value;
  const isVague = (described.type === "array" ? described.items : described).properties.size === 0;
  const answer = isVague && typeof example === "object" && example !== null ? Shape.ofValue(example) : described;
  return { answer, answerType, answerHeaders };
}

export function answersJson({ answer, answerType }: Endpoint): boolean {
  const isFile = answer?.get("format") === "binary";
  return !isFile && JSON_TYPES.some((pattern) => pattern.test(answerType));
}

export function routeOf({ method, path }: Pick<Endpoint, "method" | "path">): string {
  return `${method} ${shapeOf(path.segments)}`;
}

/** What the document calls an operation, in one spelling: `update_pet_update_an_existing_pet`. */
export function nameOf({ operationId, summary = "" }: Endpoint): string {
  return snake(`${operationId} ${summary}`);
}

export function leftOut({ label }: Pick<Endpoint, "label">, message: string): Note {
  return { kind: "left_out", about: label, message };
}

/** Of paths that differ only in their parameters' names, or after a `#`, the plain one with the most operations leads. */
function fullestFirst(root: JsonObject, keys: readonly string[]): string[] {
  const weigh = (key: string): number =>
    key.includes("#") ? -1 : METHODS.filter((name) => follow(root, objectAt(root.paths)[key])?.[name]).length;
  const twins = new Map<string, string[]>();
  for (const key of keys) {
    const shape = key.replace(/#.*/, "").replace(/\{[^{}]*\}/g, "{}");
    twins.set(shape, [...(twins.get(shape) ?? []), key]);
  }
  return [...twins.values()].flatMap((each) => each.sort((a, b) => weigh(b) - weigh(a)));
}

/** The document's operations, one for each route. `credentialNames` are parameters that only a Connection may send. */
export function endpointsOf(
  root: JsonObject,
  credentialNames: readonly string[],
  notes: Note[],
  notOffered: NotOffered[] = [],
): Endpoint[] {
  const endpoints = new Map<string, Endpoint>();
  const written = Object.keys(objectAt(root.paths)).filter((key) => !key.startsWith("x-"));
  for (const key of fullestFirst(root, written)) {
    const item = follow(root, objectAt(root.paths)[key]) ?? {};
    const path = parsePath(key);
    for (const name of METHODS) {
      const operation = item[name];
      if (!isObject(operation)) continue;
      const method = name.toUpperCase() as Method;
      const label = `${method} ${key}`;
      const twin = path && endpoints.get(routeOf({ method, path }));
      const servers = listAt(operation.servers ?? item.servers);
      const skip = (reason: string): number => notes.push(leftOut({ label }, reason));
      const summary = summarize(operation.summary) ?? summarize(operation.description);
      const refuse = (reason: string): void => {
        skip(reason);
        notOffered.push({ name: label, description: summary, reason });
      };
      if (METHODS.indexOf(name) > METHODS.indexOf("delete")) skip("A Contract has no use for this method.");
      else if (!path) refuse("Its path is not a plain one that starts with a slash and has no query.");
      else if (twin) skip(`It is the same route as ${twin.label}.`);
      else if (isElsewhere(root, servers)) refuse("It is served at another address than the rest.");
      else {
        endpoints.set(routeOf({ method, path }), {
          label,
          method,
          path,
          operationId: textAt(operation.operationId),
          summary,
          description: textAt(operation.description).slice(0, LONGEST_DESCRIPTION),
          statuses: Object.keys(objectAt(operation.responses)),
          isDeprecated: operation.deprecated === true,
          parameters: parametersOf(
            root,
            [...listAt(item.parameters), ...listAt(operation.parameters)],
            credentialNames,
          ),
          body: method === "GET" ? null : bodyOf(root, operation.requestBody),
          ...answerOf(root, objectAt(operation.responses)),
        });
      }
    }
  }
  return [...endpoints.values()];
}

function isElsewhere(root: JsonObject, servers: readonly Json[]): boolean {
  const urlOf = (server: Json): string => textAt(objectAt(server).url).replace(/^https?:|\/$/g, "");
  const usual = listAt(root.servers).map(urlOf);
  return usual.length > 0 && servers.length > 0 && !servers.some((server) => usual.includes(urlOf(server)));
}
