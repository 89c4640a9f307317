import pluralize from "pluralize";
import type { JsonObject } from "@/lib/platform/json";
import type { Shape } from "./shape";

export function isResourceObject(shape: Shape): boolean {
  const members = ["type", "id", "attributes", "relationships", "links", "meta", "lid"];
  const names = [...shape.properties.keys()];
  const hasContent = shape.at("attributes").type === "object" || shape.at("relationships").type === "object";
  return names.includes("type") && hasContent && names.every((name) => members.includes(name));
}

export function typeOf(shape: Shape): string | undefined {
  const stated = shape.at("type").choices[0] ?? shape.at("type").get("default") ?? shape.at("type").get("example");
  return typeof stated === "string" ? stated : undefined;
}

export interface Relationship {
  readonly type: string;
  /** Of its ids, which is all that the gateway shows and takes. */
  readonly schema: JsonObject;
}

export function relationshipsOf(shape: Shape): Map<string, Relationship> {
  const entries = [...shape.at("relationships").properties].map(([name, relationship]): [string, Relationship] => {
    const data = relationship.at("data");
    const isMany = data.type === "array";
    const schema: JsonObject = isMany ? { type: "array", items: { type: "string" } } : { type: ["string", "null"] };
    return [name, { type: typeOf(isMany ? data.items : data) ?? pluralize(name), schema }];
  });
  return new Map(entries);
}
