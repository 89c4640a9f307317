import type { Services } from "@/lib/calls/context";
import { asProblem } from "@/lib/platform/database/failures";
import { Problem } from "@/lib/platform/errors";
import { type HttpReply, type HttpRequest, problemReply } from "./message";
import type { Route } from "./route";

export type Handler = (request: HttpRequest) => Promise<HttpReply>;

function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}/?$`);
}

function decodeParam(value: string): string {
  try {
    if (!value.includes("%00")) return decodeURIComponent(value);
  } catch {}
  throw new Problem("not_found", "Nothing has such a name. Check how the path is encoded.");
}

/** The first route that matches serves a request, so a fixed segment must be listed before a parameter in its place. */
export function router(services: Services, routes: readonly Route[]): Handler {
  const table = routes.map((route) => ({ route, pattern: patternOf(route.path) }));

  function dispatch(request: HttpRequest): Promise<HttpReply> | HttpReply {
    const found = table.find(({ route, pattern }) => route.method === request.method && pattern.test(request.path));
    if (found) {
      const params = Object.entries(found.pattern.exec(request.path)?.groups ?? {}).map(([name, value]) => [
        name,
        decodeParam(value),
      ]);
      return found.route.serve(services, request, Object.fromEntries(params));
    }
    const allow = [
      ...new Set(table.filter(({ pattern }) => pattern.test(request.path)).map(({ route }) => route.method)),
    ].join(", ");
    if (!allow) throw new Problem("not_found", "There is no such route. Check the path against the API reference.");
    const reply = problemReply(new Problem("method_not_allowed", `This route takes ${allow}.`));
    return { ...reply, headers: { ...reply.headers, allow } };
  }

  return async (request) => {
    const { id: request_id, method, path } = request;
    const started = performance.now();
    let reply: HttpReply;
    try {
      reply = await dispatch(request);
    } catch (error) {
      const problem = asProblem(error);
      if (problem.cause) services.log.error({ request_id, method, path, err: problem.cause }, problem.message);
      reply = problemReply(problem);
    }
    services.log.info(
      { request_id, method, path, status: reply.status, ms: Math.round(performance.now() - started) },
      "request",
    );
    return reply;
  };
}
