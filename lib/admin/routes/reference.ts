import { openApiDocument } from "@/lib/admin/openapi/document";
import { type HttpReply, jsonReply } from "@/lib/http/message";
import { noInput, type Route, route } from "@/lib/http/route";

/** `routes` and one more, which describes them all. */
export function withReference(routes: readonly Route[]): readonly Route[] {
  const replies = new Map<string, HttpReply>();
  const all: readonly Route[] = [
    ...routes,
    route({
      method: "GET",
      path: "/api/v1/openapi.json",
      summary: "This API as an OpenAPI 3.1 document",
      permission: "public",
      input: noInput,
      output: "reply",
      handle({ config: { publicUrl } }) {
        const reply = replies.get(publicUrl) ?? jsonReply(openApiDocument(all, publicUrl));
        replies.set(publicUrl, reply);
        return reply;
      },
    }),
  ];
  return all;
}
