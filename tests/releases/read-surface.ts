import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { COMMANDS } from "@/lib/cli/all-commands";
import { ERROR_STATUS } from "@/lib/platform/errors";
import { DEFAULT_LIMITS, limitVariable } from "@/lib/platform/limits";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Agent } from "@/tests/support/client";
import { connectMcp } from "@/tests/support/mcp";
import { type Surface, surfaceOf } from "./surface";

const read = (file: string): string => readFileSync(join(PACKAGE_ROOT, file), "utf8");
const found = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, match]) => match);
const listed = (names: string[]): string => [...new Set(names)].sort().join(" | ");
const marked = (name: string, isRequired: boolean): string => (isRequired ? `${name}!` : name);
const choices = (values?: string[]): string | undefined => values && listed(values.map((each) => JSON.stringify(each)));

function routesOf(document): Surface {
  const ofContent = (part, isAnswer: boolean) =>
    part?.content && surfaceOf(Object.values(part.content)[0].schema, document, isAnswer);
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters, requestBody, responses }]) => {
      const given = parameters
        .filter((parameter) => parameter.in !== "path")
        .map(({ name, required, schema, in: place }) => [
          marked(`${place} ${name}`, required),
          surfaceOf(schema, document),
        ]);
      const parts = [...given, ["body", ofContent(requestBody, false)], ["answer", ofContent(responses[200], true)]];
      return [`${method.toUpperCase()} ${path}`, Object.fromEntries(parts.filter(([, part]) => part))];
    }),
  );
  return Object.fromEntries(routes);
}

async function toolsOf(agent: Agent): Promise<Surface> {
  const client = await connectMcp(agent);
  const { tools } = await client.listTools().finally(() => client.close());
  return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, surfaceOf(inputSchema)]));
}

function commandsOf(commands: readonly Command[]): Record<string, Surface> {
  const entries = commands.map((command) => {
    const args = command.registeredArguments.map(({ required, argChoices }, at) => [
      marked(`argument ${at + 1}`, required),
      choices(argChoices) ?? "string",
    ]);
    const flags = command.options.flatMap((option) => {
      const value = choices(option.argChoices) ?? (option.required || option.optional ? "string" : "switch");
      const isRequired = option.mandatory && option.defaultValue === undefined;
      return [option.long, option.short].filter(Boolean).map((flag) => [marked(flag, isRequired), value]);
    });
    return [command.name(), { ...Object.fromEntries([...args, ...flags]), ...commandsOf(command.commands) }];
  });
  return Object.fromEntries(entries);
}

/** From the source, because types leave nothing to ask at run time. */
function exportsOf(source: string): string {
  const declared = found(source, /^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm);
  const lists = found(source, /^export (?:type )?\{([^}]*)\}/gm);
  return listed([...declared, ...lists.flatMap((list) => found(list, /(\w+)\s*(?:,|$)/g))]);
}

function modules(): Surface {
  const published = Object.entries(JSON.parse(read("package.json")).exports).filter(([, { types }]) => types);
  return Object.fromEntries(
    published.map(([name, { types }]) => [name, exportsOf(read(types.replace(/^\.\/dist(.*)\.d\.ts$/, "lib$1.ts")))]),
  );
}

/** The server's settings, and the variables that commands read. */
function environment(): string {
  const files = readdirSync(join(PACKAGE_ROOT, "lib/cli"), { recursive: true }).filter((file) => file.endsWith(".ts"));
  return listed([
    ...found(read("lib/platform/config.ts"), /^ +([A-Z_]+):/gm),
    ...files.flatMap((file) => found(read(`lib/cli/${file}`), /\benv(?:\.|\(")(COUNTERSIGN_\w+)/g)),
    ...Object.keys(DEFAULT_LIMITS).map(limitVariable),
  ]);
}

/** All that a program can rely on. Routes and tools are those that the server of `agent` says it has. */
export async function readSurface(agent: Agent): Promise<Record<string, Surface>> {
  const schemas = readdirSync(join(PACKAGE_ROOT, "schemas"));
  return {
    files: Object.fromEntries(schemas.map((name) => [name, surfaceOf(JSON.parse(read(`schemas/${name}`)))])),
    routes: routesOf(await agent.get("/openapi.json")),
    tools: await toolsOf(agent),
    commands: commandsOf(COMMANDS),
    modules: modules(),
    environment: environment(),
    errors: Object.fromEntries(Object.entries(ERROR_STATUS).map(([code, status]) => [code, `HTTP ${status}`])),
  };
}
