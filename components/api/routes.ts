import type { AnswerOf, BodyOf, MethodOf, PathParamsOf, QueryOf, RouteName } from "@/lib/admin/route-types";
import type { TENANT } from "@/lib/http/route";
import type { ProblemBody } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { ApiError, type QueryParameters, withQuery } from "./client";

type Reply<Answer> = { status: number; answer: Answer; problem: null } | { status: number; problem: ProblemBody };

/** `Allowed` and no other key. TypeScript by itself lets an unknown key pass in a variable or a spread. */
type Only<Given, Allowed> = Allowed & { [Key in keyof Given]?: Key extends keyof Allowed ? unknown : never };

/** A route with its path and query filled in. */
export interface Endpoint<Method, Body, Answer> {
  readonly method: Method;
  readonly path: string;
  readonly query: QueryParameters;
  /** The path with the query, for a link or a key in the cache. */
  readonly url: string;
  /** Calls it as the member who is signed in. A refusal is thrown as an ApiError. */
  send<Given>(...body: [Body] extends [undefined] ? [] : [body: Only<Given, Body>]): Promise<Answer>;
  /** Calls it with a bearer token, and gives a refusal back like any other reply. */
  sendWithToken(token: string, body: Body): Promise<Reply<Answer>>;
  /** The same list, from this cursor on. */
  page(cursor: string): Endpoint<Method, Body, Answer>;
}

export type Readable<Answer> = Endpoint<"GET", undefined, Answer>;

/** The schema of a number in a query takes `unknown`. An optional value that is empty or null is left out. */
type InQuery<Value> = unknown extends Value ? number : undefined extends Value ? Value | "" | null : Value;

/** What goes into a route's address: the parameters of its path, and its query. */
type Values<Name extends RouteName, Filled> = Record<Exclude<PathParamsOf<Name>, Filled>, string | number> & {
  [Key in keyof QueryOf<Name> as string extends Key ? never : Key]: InQuery<QueryOf<Name>[Key]>;
};

/** Finds a route by its name in `Names`. The types come from the route's declaration, so a caller cannot choose them. */
type Api<Names extends Record<keyof Names, RouteName>, Filled = never> = <Name extends keyof Names, Given>(
  name: Name,
  ...values: object extends Values<Names[Name], Filled>
    ? [values?: Only<Given, Values<Names[Name], Filled>>]
    : [values: Only<Given, Values<Names[Name], Filled>>]
) => Endpoint<MethodOf<Names[Name]>, BodyOf<Names[Name]>, AnswerOf<Names[Name]>>;

type TenantRoutes = {
  [Name in RouteName as Name extends `${infer Method} ${typeof TENANT}${infer Path}`
    ? `${Method} ${Path}`
    : never]: Name;
};

/** The routes of one tenant, named without its prefix: `api("GET /plans/{id}", { id })`. */
export type TenantApi = Api<TenantRoutes, "slug">;
export type TenantBody<Name extends keyof TenantRoutes> = BodyOf<TenantRoutes[Name]>;
export type TenantAnswer<Name extends keyof TenantRoutes> = AnswerOf<TenantRoutes[Name]>;
export type TenantQuery<Name extends keyof TenantRoutes> = Values<TenantRoutes[Name], "slug">;

function unreachable(): ApiError {
  const detail = "The server did not answer. Check your connection and try again.";
  return new ApiError({ status: 503, code: "service_unavailable", detail });
}

async function request(method: string, url: string, body: unknown, token?: string): Promise<Reply<unknown>> {
  const headers = {
    ...(body !== undefined && { "content-type": "application/json" }),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const text = body === undefined ? undefined : stringifyJson(body as Json);
  // biome-ignore lint/style/noRestrictedGlobals: every call of the console leaves from here
  const response = await fetch(url, { method, headers, body: text, cache: "no-store" }).catch(() => {
    throw unreachable();
  });
  const { status } = response;
  if (response.ok) return { status, answer: status === 204 ? undefined : await response.json(), problem: null };
  // A proxy in front of the server answers with a page of its own.
  if (!response.headers.get("content-type")?.includes("problem+json")) throw unreachable();
  return { status, problem: await response.json() };
}

function endpoint(method: string, path: string, query: QueryParameters): Endpoint<string, unknown, unknown> {
  const url = withQuery(path, query);
  return {
    method,
    path,
    query,
    url,
    async send(body?: unknown) {
      const reply = await request(method, url, body);
      if (reply.problem) throw new ApiError(reply.problem);
      return reply.answer;
    },
    sendWithToken: (token, body) => request(method, url, body, token),
    page: (cursor) => endpoint(method, path, { ...query, cursor }),
  };
}

function apiUnder(prefix: string): unknown {
  return (name: string, values: QueryParameters = {}) => {
    const [method = "", pattern = ""] = name.split(" ");
    const path = pattern.replace(/\{(\w+)\}/g, (_, key: string) => encodeURIComponent(String(values[key])));
    const query = Object.entries(values).filter(([key]) => !pattern.includes(`{${key}}`));
    return endpoint(method, prefix + path, Object.fromEntries(query));
  };
}

/** Any route, by its whole name: `serverApi("GET /api/v1/me")`. */
export const serverApi = apiUnder("") as Api<{ [Name in RouteName]: Name }>;

/** What the paths of a tenant's routes start with. */
export function tenantPath(slug: string): string {
  const pattern: typeof TENANT = "/api/v1/tenants/{slug}";
  return pattern.replace("{slug}", encodeURIComponent(slug));
}

export function tenantApi(slug: string): TenantApi {
  return apiUnder(tenantPath(slug)) as TenantApi;
}
