import { z } from "zod";
import { settingsSchema } from "@/lib/bindings/connection";
import { CommandError } from "@/lib/cli/exit";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { readSourceFile, type SourceFile } from "@/lib/cli/source-file";
import type { App } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile/compile";
import { type Issue, under } from "@/lib/platform/errors";
import { isObject, type Json } from "@/lib/platform/json";
import { checkInput } from "@/lib/platform/parse-input";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { secretSchema } from "@/lib/upstream/secret";

/** YAML reads `id: 7` as a number. */
const pathValue = z.union([z.string(), z.int(), z.bigint()], "Must be a string.").transform(String);

const samplesSchema = z.strictObject({
  app: z.string().optional(),
  connection: settingsSchema.extend({
    secret: secretSchema
      .refine(({ type }) => type !== "oauth2", "Give an access token, as a bearer secret.")
      .optional(),
  }),
  samples: z
    .array(
      z.strictObject({
        operation: z.string(),
        id: pathValue.optional(),
        parent: z.record(z.string(), pathValue).optional(),
        input: jsonObjectSchema.default({}),
      }),
    )
    .min(1, "Give at least one sample."),
});
export type Samples = z.output<typeof samplesSchema> & Pick<SourceFile, "report">;

export function readSamples(file: string): Samples {
  const { value, report } = readSourceFile(file);
  const given = isObject(value) ? value : {};
  const { document, issues } = withSecretsFromEnv(
    { connections: [given.connection ?? null] },
    (name) => process.env[name],
  );
  const inFile = (issue: Issue): Issue => ({ ...issue, path: issue.path.replace("/connections/0", "/connection") });
  if (issues.length > 0) throw new CommandError(report(issues.map(inFile)));
  const [connection] = (document as { connections: Json[] }).connections;
  const checked = checkInput(samplesSchema, { ...given, connection: connection ?? undefined });
  if (!checked.ok) throw new CommandError(report(checked.issues));
  return { ...checked.value, report };
}

/** Reads a Contract, or picks one from a configuration. */
export function readContract(file: string, key: string | undefined): App {
  const { value, report } = readSourceFile(file);
  const apps = isObject(value) && Array.isArray(value.apps) ? value.apps : null;
  const at = apps?.findIndex((app) => (key ? isObject(app) && app.key === key : apps.length === 1)) ?? 0;
  if (at < 0) throw new CommandError(`${file}: Name one of its Apps under "app" in the samples file.`);
  const compiled = compileContract(apps ? apps[at] : value);
  if (!compiled.ok) throw new CommandError(report(under(apps ? `/apps/${at}` : "", compiled.issues)));
  return compiled.value.app;
}
