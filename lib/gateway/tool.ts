import { z } from "zod";
import { agentStop, enterRun } from "@/lib/bindings/admit";
import type { AgentContext, CallContext } from "@/lib/calls/context";
import type { Subject } from "@/lib/calls/subject";
import { type Issue, invalidInput, Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { type Json, own } from "@/lib/platform/json";
import { checkInput } from "@/lib/platform/parse-input";
import { loosen, type Shape } from "./loosen";

/** One call of a tool, not yet admitted into a Run. */
export interface ToolContext extends AgentContext {
  /** The Run that the request names, if any. */
  readonly runId: string | undefined;
  readonly resultBytes: number;
  readonly subject: Subject;
}

interface Declaration<In extends z.ZodObject, Out extends z.ZodType<object, object>> {
  readonly name: string;
  readonly title: string;
  /** All that a model will know of it. */
  readonly description: string;
  readonly readOnly: boolean;
  /** It makes a Plan, which a chat may show as a card. */
  readonly proposes?: true;
  /** How to get a smaller result, in terms of this tool's own arguments. */
  readonly smaller?: string;
  readonly input: In;
  readonly output: Out;
  run(context: ToolContext, args: z.output<In>): Promise<z.input<Out>>;
}

export interface Tool<Args = unknown> extends Omit<Declaration<z.ZodObject, z.ZodType<object, object>>, "run"> {
  readonly inputSchema: Shape & { type: "object" };
  parse(context: AgentContext, args: Json): Args;
  call(context: ToolContext, args: Json): Promise<object>;
}

/** Without what some clients refuse, and without bounds that only restate what a safe integer is. */
function portableSchema(input: z.ZodObject): Tool["inputSchema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      delete jsonSchema.propertyNames;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema as Tool["inputSchema"];
}

/** A model that got an argument wrong has not taken in its description, so the error repeats it. */
function explained({ properties = {} }: Shape, { path, message }: Issue): Issue {
  const name = path.slice(1);
  if (Object.hasOwn(properties, name) || name === "" || name.includes("/"))
    return { path, message: `${message} ${own(properties, name)?.description ?? ""}`.trim() };
  const holder = ["input", "filter"].find((key) => Object.hasOwn(properties, key));
  return { path, message: holder ? `${message} If it is a field of the record, put it within "${holder}".` : message };
}

export function defineTool<In extends z.ZodObject, Out extends z.ZodType<object, object>>({
  run,
  ...declared
}: Declaration<In, Out>): Tool<z.output<In>> {
  const inputSchema = portableSchema(declared.input);
  const parse = ({ config }: AgentContext, args: Json): z.output<In> => {
    const checked = checkInput(declared.input, loosen(args, inputSchema, { limits: config.limits, used: 0 }));
    if (checked.ok) return checked.value;
    throw invalidInput(checked.issues.map((issue) => explained(inputSchema, issue)));
  };
  return { ...declared, inputSchema, parse, call: (context, args) => run(context, parse(context, args)) };
}

export async function inRun(context: ToolContext, tool: string | null = null): Promise<CallContext> {
  const { caller, subject } = context;
  subject.through = tool ?? undefined;
  const run = await enterRun(context, context.runId).catch((error: unknown) => {
    if (error instanceof Problem) subject.check = agentStop(caller) ? "caller" : context.runId ? "run" : "binding";
    throw error;
  });
  subject.runId = run.id;
  return extend(context, { run, tool });
}
