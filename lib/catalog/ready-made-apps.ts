import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { attributesSchema, type MemberContext } from "@/lib/access/member";
import { statementSchema } from "@/lib/access/policy";
import { settingsSchema } from "@/lib/bindings/connection";
import { contractSchema } from "@/lib/contract/schema/contract";
import { credentialSchema, hintsSchema } from "@/lib/importer/hints";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { takenNames } from "./connect-app";
import { contractJsonSchema } from "./revisions";

/** Folders of `examples`, each with a configuration of one App and its Connection. */
const READY_MADE = ["gitea", "redmine"];

const exampleSchema = z.object({
  apps: z.tuple([contractSchema]),
  connections: z.tuple([z.object({ ...settingsSchema.shape, secret: credentialSchema })]),
  policies: z.array(z.object({ statements: z.array(statementSchema) })),
});

const readyMadeSchema = z.object({
  key: z.string(),
  name: z.string(),
  description: z.string(),
  contract_json: contractJsonSchema,
  hints: hintsSchema,
  settings: settingsSchema
    .omit({ base_url: true, headers: true, reserved_params: true, context: true })
    .describe("What else its Connection needs."),
  withheld: z.array(z.string()).describe("Operations that an agent should not be given."),
  taken: z.boolean().describe("Whether its key is in use here, so that it cannot be connected."),
});
export type ReadyMadeApp = z.output<typeof readyMadeSchema>;

export const readyMadeAppsSchema = z.object({
  apps: z.array(readyMadeSchema),
  attributes: attributesSchema.describe("Your own, from which a header may take your name in an App."),
});

async function load(folder: string): Promise<Omit<ReadyMadeApp, "taken">> {
  const text = await readFile(join(PACKAGE_ROOT, "examples", folder, "countersign.yaml"), "utf8");
  const { apps, connections, policies } = exampleSchema.parse(parse(text, { merge: true }));
  const [[contract], [{ base_url, headers, reserved_params, context: _, secret, ...settings }]] = [apps, connections];
  const basePath = new URL(base_url).pathname.replace(/\/$/, "");
  const denials = policies.flatMap(({ statements }) => statements).filter(({ effect }) => effect === "deny");
  return {
    key: contract.key,
    name: contract.name,
    description: contract.description ?? "",
    contract_json: stringifyJson(contract as Json),
    hints: { base_url: basePath, credential: secret, headers, needed_headers: [], reserved_params },
    settings,
    withheld: denials.flatMap(({ operations }) => operations),
  };
}

let loaded: Promise<Omit<ReadyMadeApp, "taken">[]> | undefined;

/** The Apps whose Contracts come with Countersign. */
export async function readyMadeApps({ db, member }: MemberContext): Promise<z.output<typeof readyMadeAppsSchema>> {
  loaded ??= Promise.all(READY_MADE.map(load));
  const apps = (await loaded).map(async (app) => ({ ...app, taken: (await takenNames(db, app.key)).length > 0 }));
  return { apps: await Promise.all(apps), attributes: member.attributes };
}
