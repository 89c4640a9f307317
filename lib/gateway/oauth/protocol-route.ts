import OAuth2Server from "@node-oauth/oauth2-server";
import { type HttpRequest, jsonReply } from "@/lib/http/message";
import type { Route } from "@/lib/http/route";
import { Problem } from "@/lib/platform/errors";

function withFormAsJson(request: HttpRequest): HttpRequest {
  if (!request.headers["content-type"]?.toLowerCase().startsWith("application/x-www-form-urlencoded")) return request;
  return {
    ...request,
    async bytes(maxBytes) {
      const form = new URLSearchParams((await request.bytes(maxBytes)).toString());
      return Buffer.from(JSON.stringify(Object.fromEntries(form)));
    },
  };
}

/** OAuth's name for a client's fault. Null for a fault of the server, which is answered as any other. */
function faultOf(error: unknown, badInput: string): { error: string; error_description: string } | null {
  if (error instanceof OAuth2Server.OAuthError && error.code < 500)
    return { error: error.name, error_description: error.message };
  if (!(error instanceof Problem) || error.body.status >= 500) return null;
  const isRedirect = error.issues[0]?.path.startsWith("/redirect_uris");
  return { error: isRedirect ? "invalid_redirect_uri" : badInput, error_description: error.message };
}

/** Makes a route speak as OAuth does: it takes a form, and answers an error in OAuth's shape. */
export function protocolRoute(badInput: "invalid_request" | "invalid_client_metadata", route: Route): Route {
  return {
    ...route,
    async serve(services, request, params) {
      try {
        return await route.serve(services, withFormAsJson(request), params);
      } catch (error) {
        const fault = faultOf(error, badInput);
        if (fault) return { ...jsonReply(fault), status: 400 };
        throw (error instanceof OAuth2Server.OAuthError && error.inner) || error;
      }
    },
  };
}
