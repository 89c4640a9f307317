import { z } from "zod";
import { type App, TOOL_KEY } from "@/lib/contract/catalog";
import { supportedOperations } from "./build-app";

const reasonsSchema = z.array(z.object({ key: z.string(), reason: z.string() })).readonly();

export const supportSchema = z.object({
  resources: z.array(z.object({ key: z.string(), supported: z.array(z.string()), unsupported: reasonsSchema })),
  left_out: reasonsSchema,
});

/** What an App's author gets for a Contract, and why not more. */
export function supportOf(app: App): z.output<typeof supportSchema> {
  const resources = [...app.resources.values()].map((resource) => ({
    key: resource.key,
    supported: supportedOperations(resource).map((operation) => operation.key),
    unsupported: Object.entries(resource.key === TOOL_KEY ? {} : resource.operations).flatMap(([key, operation]) =>
      operation.supported ? [] : [{ key, reason: operation.reason }],
    ),
  }));
  return { resources, left_out: app.leftOut };
}
