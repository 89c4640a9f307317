import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";
import { authenticateAgent, challengeFor, isForMcp } from "./authenticate";
import { type HttpReply, type HttpRequest, problemReply } from "./message";
import type { Route } from "./route";

export type Handler = (request: HttpRequest) => Promise<HttpReply>;

type Entry = { route: Route; pattern: RegExp; name: string };

function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}/?$`);
}

function decodeParam(value: string): string {
  try {
    if (!value.includes("%00")) return decodeURIComponent(value);
  } catch {}
  throw new Problem("not_found", "Nothing has such a name. Check how the path is encoded.");
}

function paramsOf({ pattern }: Entry, path: string): Record<string, string> {
  const params: Record<string, string> = {};
  for (const [name, value] of Object.entries(pattern.exec(path)?.groups ?? {})) params[name] = decodeParam(value);
  return params;
}

function refuseUnrouted(table: readonly Entry[], path: string): HttpReply {
  const methods = table.filter(({ pattern }) => pattern.test(path)).map(({ route }) => route.method);
  const allow = [...new Set(methods)].join(", ");
  if (!allow) throw new Problem("not_found", "There is no such route. Check the path against the API reference.");
  const reply = problemReply(new Problem("method_not_allowed", `This route takes ${allow}.`));
  return { ...reply, headers: { ...reply.headers, allow } };
}

/** Counts and logs a request. Its query is left out, because it may hold a code or a token. */
export function noteAnswer(
  { metrics, log }: Services,
  { id, method, path }: HttpRequest,
  route: string,
  status: number,
  started: number,
): void {
  metrics.requests.inc({ route, status });
  log.info({ request_id: id, method, path, status, ms: Math.round(performance.now() - started) }, "request");
}

/** The first route that matches serves a request, so a fixed segment must be listed before a parameter in its place. */
export function router(services: Services, routes: readonly Route[]): Handler {
  const table = routes.map((route) => ({
    route,
    pattern: patternOf(route.path),
    name: `${route.method} ${route.path}`,
  }));

  return (request) => {
    const { id: request_id, method, path, headers } = request;
    const started = performance.now();
    const found = table.find(({ route, pattern }) => route.method === method && pattern.test(path));
    const name = found?.name ?? "unknown";
    return services.tracing.span(
      name,
      { kind: "server", parent: headers.traceparent?.toString() ?? null },
      async (span) => {
        let reply: HttpReply;
        try {
          // Some MCP clients look for the challenge with a GET.
          if (!found && isForMcp(request)) await authenticateAgent(services, request);
          reply = found
            ? await found.route.serve(services, request, paramsOf(found, path))
            : refuseUnrouted(table, path);
        } catch (error) {
          const problem = asProblem(error);
          if (problem.cause) services.log.error({ request_id, method, path, err: problem.cause }, problem.message);
          reply = problemReply(problem);
          if (reply.status === 401)
            reply = { ...reply, headers: { ...reply.headers, ...challengeFor(request, services.config.publicUrl) } };
          if (reply.status >= 500) span.fail(problem.code);
        }
        span.set({
          "http.request.method": method,
          "http.route": found?.route.path,
          "http.response.status_code": reply.status,
          "countersign.request_id": request_id,
        });
        noteAnswer(services, request, name, reply.status, started);
        return reply;
      },
    );
  };
}
