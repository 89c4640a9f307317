import { z } from "zod";
import { type MemberContext, requirePermission } from "@/lib/access/member";
import type { Permission } from "@/lib/access/permissions";
import { enterTenant, type Person } from "@/lib/access/person";
import type { Actor } from "@/lib/audit/event";
import type { AgentContext } from "@/lib/calls/context";
import { Problem } from "@/lib/platform/errors";
import type { JsonLimits } from "@/lib/platform/json-text";
import type { Limits } from "@/lib/platform/limits";
import { parseInput } from "@/lib/platform/parse-input";
import type { Services } from "@/lib/services";
import { authenticateAgent, authenticatePerson } from "./authenticate";
import { type HttpReply, type HttpRequest, jsonReply } from "./message";
import { readJson } from "./read-json";
import { SMALL_BODY_BYTES, Upload } from "./upload";

export const TENANT = "/api/v1/tenants/{slug}";

/** Who may use a route. "member" is any member of the tenant in its path; a permission narrows that. */
export type Access = "public" | "agent" | "person" | "operator" | "member" | Permission;

type PersonContext = Services & { readonly person: Person; readonly actor: Actor };

type ContextFor<Who extends Access> = Who extends "public"
  ? Services
  : Who extends "agent"
    ? AgentContext
    : Who extends "person" | "operator"
      ? PersonContext
      : PersonContext & MemberContext;

export type ParamsOf<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamsOf<Rest>
  : never;

/** A route answers JSON that fits a schema, "nothing" (204), or a "reply" that it builds itself. */
type Output = z.ZodType | "nothing" | "reply";
type ResultFor<Out extends Output> = Out extends z.ZodType ? z.input<Out> : Out extends "reply" ? HttpReply : unknown;

export const noInput = z.strictObject({});

type Method = "GET" | "POST" | "DELETE";

interface Declaration<
  Verb extends Method,
  Who extends Access,
  Path extends string,
  In extends z.ZodType,
  Query extends z.ZodType,
  Out extends Output,
> {
  readonly method: Verb;
  readonly path: Path;
  readonly summary: string;
  readonly permission: Who;
  /** The body of a POST, and the query of any other. */
  readonly input: In;
  /** The query of a POST. */
  readonly query?: Query;
  readonly output: Out;
  /** Whether the body is held to the limits of a document, which are wider than those of a request. */
  readonly takesDocument?: boolean;
  /** The handler reads the body itself, as it must to check a signature over its bytes. `input` is then the query. */
  readonly readsOwnBody?: boolean;
  handle(
    context: ContextFor<Who>,
    input: z.output<In>,
    more: { params: Record<ParamsOf<Path>, string>; query: z.output<Query>; request: HttpRequest },
  ): Promise<ResultFor<Out>> | ResultFor<Out>;
}

export interface Route extends Omit<Declaration<Method, Access, string, z.ZodType, z.ZodType, Output>, "handle"> {
  serve(services: Services, request: HttpRequest, params: Record<string, string>): Promise<HttpReply>;
}

/** A route that keeps the types of its declaration, from which the console's calls take theirs. */
export interface TypedRoute<
  Verb extends Method,
  Path extends string,
  In extends z.ZodType,
  Query extends z.ZodType,
  Out extends Output,
> extends Route {
  readonly method: Verb;
  readonly path: Path;
  readonly input: In;
  readonly query?: Query;
  readonly output: Out;
}

async function admit(who: Access, services: Services, request: HttpRequest, slug = ""): Promise<ContextFor<Access>> {
  if (who === "public") return services;
  if (who === "agent") {
    const agent = await authenticateAgent(services, request);
    services.allowances.requests.take(agent.tokenId);
    return agent;
  }
  const person = await authenticatePerson(services, request);
  services.allowances.requests.take(person.email);
  const context: PersonContext = {
    ...services,
    person,
    actor: { kind: "member", name: person.email, requestId: request.id },
  };
  if (who === "operator" && !person.operator)
    throw new Problem("forbidden", "Only the operator of this server can do this.");
  if (who === "person" || who === "operator") return context;
  const entered = await enterTenant(services, person, slug);
  if (who !== "member") requirePermission(entered.member, who);
  return { ...context, ...entered };
}

function bodyLimits(
  limits: Limits,
  route: Pick<Route, "permission" | "takesDocument">,
): JsonLimits & { bytes: number } {
  if (route.takesDocument)
    return { bytes: limits.document_bytes, nesting: limits.document_nesting, values: limits.document_values };
  const bytes = route.permission === "public" ? SMALL_BODY_BYTES : limits.request_bytes;
  return { bytes, nesting: limits.request_nesting, values: limits.request_values };
}

/** The one way to make a route. Who may use it is settled before its body is read. */
export function route<
  Verb extends Method,
  Who extends Access,
  Path extends string,
  In extends z.ZodType,
  Out extends Output,
  Query extends z.ZodType = typeof noInput,
>({ handle, ...declared }: Declaration<Verb, Who, Path, In, Query, Out>): TypedRoute<Verb, Path, In, Query, Out> {
  const output: Output = declared.output;
  return {
    ...declared,
    async serve(services, request, params) {
      const context = (await admit(declared.permission, services, request, params.slug)) as ContextFor<Who>;
      const inUrl = Object.fromEntries(request.query);
      const isPost = declared.method === "POST" && !declared.readsOwnBody;
      // A misspelt "dry_run" must not be ignored, so a POST's query is strict too.
      const query = parseInput(declared.query ?? noInput, isPost ? inUrl : {}) as z.output<Query>;
      const limits = bodyLimits(services.config.limits, declared);
      const upload = new Upload(
        services.allowances.uploads,
        "tenant" in context ? (context as AgentContext).tenant.id : "",
      );
      try {
        const given = isPost ? readJson(await request.bytes(limits.bytes, upload), limits) : inUrl;
        const result = await handle(context, parseInput(declared.input, given), { params, query, request });
        if (output === "reply") return result as HttpReply;
        // Parsing drops every key that the schema does not name.
        return output === "nothing" ? { status: 204, headers: {}, body: null } : jsonReply(output.parse(result));
      } finally {
        upload.end();
      }
    },
  };
}
