import { openApiDocument } from "@/lib/admin/openapi/document";
import { type HttpReply, jsonReply } from "@/lib/http/message";
import { noInput, type Route, route, type TypedRoute } from "@/lib/http/route";

type ReferenceRoute = TypedRoute<"GET", "/api/v1/openapi.json", typeof noInput, typeof noInput, "reply">;

/** `routes` and one more, which describes them all. */
export function withReference<Each extends Route>(routes: readonly Each[]): readonly (Each | ReferenceRoute)[] {
  const replies = new Map<string, HttpReply>();
  const reference: ReferenceRoute = route({
    method: "GET",
    path: "/api/v1/openapi.json",
    summary: "This API as an OpenAPI 3.1 document",
    permission: "public",
    input: noInput,
    output: "reply",
    handle({ config: { publicUrl } }) {
      const reply = replies.get(publicUrl) ?? jsonReply(openApiDocument([...routes, reference], publicUrl));
      replies.set(publicUrl, reply);
      return reply;
    },
  });
  return [...routes, reference];
}
