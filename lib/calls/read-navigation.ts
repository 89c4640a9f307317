import { z } from "zod";
import { holds } from "@/lib/access/permissions";
import type { Binding } from "@/lib/bindings/run";
import { type Guide, TOOL_KEY } from "@/lib/contract/catalog";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { isAllowed, isReadable } from "./authorize";
import type { CallContext } from "./context";
import { isStandard, openBindings, readableResources } from "./resolve";

const guideSchema = z.object({
  name: z.string(),
  key: z.string(),
  title: z.string(),
  summary: z.string(),
  steps: z.array(
    z.object({
      text: z.string(),
      work_action: z.string().optional(),
      call: z
        .object({ tool: z.string(), arguments: z.record(z.string(), z.string()), allowed: z.boolean() })
        .optional(),
    }),
  ),
});
type GuideView = z.output<typeof guideSchema>;

const appSchema = z.object({
  key: z.string(),
  binding: z.string(),
  name: z.string(),
  description: z.string(),
  tools: z.array(
    z.object({ key: z.string(), description: z.string(), effect: z.enum(EFFECTS), input_schema: jsonObjectSchema }),
  ),
  guides: z.array(guideSchema).optional(),
});

export const navigationSchema = z.object({ apps: z.array(appSchema).optional(), guide: guideSchema.optional() });

function isListed(context: CallContext, binding: Binding): boolean {
  const permission = binding.app.navigationPermission;
  return permission ? holds(context.caller.principal, permission) : readableResources(context, binding).length > 0;
}

/** How to call a work action. A guide grants nothing, so the call is authorized like any other. */
function callFor({ caller }: CallContext, binding: Binding, workAction: string): GuideView["steps"][number]["call"] {
  const [resourceKey = "", key = ""] = workAction.split(".");
  const resource = binding.app.resources.get(resourceKey);
  const operation = isStandard(key) ? resource?.operations[key] : resource?.actions.get(key);
  if (!resource || !operation?.supported || !isReadable(caller, binding, resource)) return undefined;
  const call = (tool: string, more: Record<string, string> = {}): GuideView["steps"][number]["call"] => ({
    tool,
    arguments: { resource: `${binding.name}.${resource.key}`, ...more },
    allowed: isAllowed(caller, binding, resource, operation),
  });
  if (operation.kind === "list") return call("data_query");
  if (operation.kind === "detail") return call("data_detail");
  if (operation.kind !== "action") return call("data_mutate", { operation: key });
  return call(operation.effect === "read-only" ? "data_preview" : "data_action", { action: key });
}

function guideView(context: CallContext, binding: Binding, guide: Guide): GuideView {
  const steps = guide.steps.map((step) => ({ ...step, call: callFor(context, binding, step.work_action ?? "") }));
  return { ...guide, name: `${binding.name}.${guide.key}`, steps };
}

function toolsOf({ caller }: CallContext, binding: Binding): z.output<typeof appSchema>["tools"] {
  const resource = binding.app.resources.get(TOOL_KEY);
  return [...(resource?.actions.values() ?? [])]
    .filter((tool) => resource && isAllowed(caller, binding, resource, tool))
    .map(({ key, description, effect, inputSchema }) => ({
      key,
      description,
      effect,
      input_schema: inputSchema ?? {},
    }));
}

export function readNavigation(
  context: CallContext,
  args: { include_guides?: boolean; guide?: string },
): z.output<typeof navigationSchema> {
  const bindings = openBindings(context).filter((binding) => isListed(context, binding));
  const guidesOf = (binding: Binding): GuideView[] =>
    binding.app.guides.map((guide) => guideView(context, binding, guide));
  if (args.guide !== undefined) {
    const guides = bindings.flatMap(guidesOf);
    const guide = guides.find(({ name }) => name === args.guide);
    if (guide) return { guide };
    const advice = adviseChoices(
      args.guide,
      guides.map(({ name }) => name),
    );
    throw new Problem("not_found", `There is no guide ${quote(args.guide)}. ${advice}`);
  }
  const apps = bindings.map((binding) => {
    const { key, name, description } = binding.app;
    const guides = args.include_guides ? guidesOf(binding) : undefined;
    return { key, binding: binding.name, name, description, tools: toolsOf(context, binding), guides };
  });
  return { apps };
}
