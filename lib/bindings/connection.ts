import { z } from "zod";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { text } from "@/lib/platform/schemas";
import { STDIO_NAME } from "@/lib/platform/stdio-servers";
import { stdioNameOf } from "@/lib/upstream/address";
import { headerNameSchema } from "@/lib/upstream/secret";
import type { Endpoint } from "@/lib/upstream/upstream";
import {
  faultsOfTemplate,
  fillTemplate,
  HEADER_VALUE,
  hasOnlyKnownPlaceholders,
  hasPlaceholder,
  TEMPLATE_CHOICES,
  type TemplateFault,
  type TemplateValues,
} from "./template";

const template = text(2_000).refine(hasOnlyKnownPlaceholders, `A placeholder must be one of ${TEMPLATE_CHOICES}.`);
const contextValue = z.union([template.min(1), z.int(), z.bigint()], "Must be a string or a whole number.");

const webAddress = z.url({ protocol: /^https?$/ });

/** Whether it suits the App is for `addressIssue` to say. */
const address = z
  .string()
  .trim()
  .refine((url) => STDIO_NAME.test(stdioNameOf(url) ?? "") || webAddress.safeParse(url).success, {
    error: "Must be an address such as https://app.example.com/api",
    abort: true,
  })
  .refine((url) => {
    const { username, password, hash } = new URL(url);
    return !(username || password || hash);
  }, 'Must have no user, query or fragment. A credential goes under "secret".')
  .describe("Of an MCP server: its whole address, or stdio:NAME.");

/** The part of a Connection that has revisions. It holds no secret. */
export const settingsSchema = z.strictObject({
  base_url: address,
  context: z
    .record(
      z.string(),
      z.union([contextValue, z.record(z.string(), contextValue)], "Must be a value, or an object of values."),
    )
    .default({})
    .describe("Values for the Contract's context parameters, and for parent parameters that this Connection fixes."),
  headers: z
    .record(
      headerNameSchema.refine((name) => !/^authorization$/i.test(name), 'A credential goes under "secret".'),
      template.refine((value) => HEADER_VALUE.test(value), "Must be one line."),
    )
    .default({}),
  reserved_params: z
    .array(text(200))
    .default([])
    .describe("Query parameters, or arguments of tools, that no call may send."),
  timeout_ms: z.int().min(1).optional(),
  limits: z
    .strictObject({
      reads: z.int().min(1).max(10_000).optional().describe("At once, on each instance."),
      writes: z.int().min(1).max(10_000).optional().describe("At once, on all instances together."),
      requests_per_second: z
        .number()
        .min(0.001)
        .optional()
        .describe("Reads and writes, on each instance. It may be below 1."),
    })
    .optional()
    .describe("For an App that takes only so much. A change applies to existing Runs at once."),
});
export type Settings = z.output<typeof settingsSchema>;

/** A Connection at one revision, with its present secret. */
export interface Connection {
  readonly id: string;
  readonly tenantId: string;
  readonly name: string;
  readonly settings: Settings;
  readonly sealedSecret: string | null;
  /** Whether the App was refusing that secret when this was read. */
  readonly isRefused?: boolean;
}

export function contextFor({ name, settings }: Connection, values: TemplateValues): JsonObject {
  const fill = (value: Json): Json => {
    if (typeof value === "string") return fillTemplate(value, values, { connection: name });
    return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, fill(each)])) : value;
  };
  return fill(settings.context) as JsonObject;
}

/** The headers that say whom a call is for, filled in. The others are fixed by the Connection's revision. */
export function actingAs({ name, settings }: Connection, values: TemplateValues): Record<string, string> {
  const templates = Object.entries(settings.headers).filter(([, value]) => hasPlaceholder(value));
  return Object.fromEntries(
    templates.map(([header, value]) => [
      header.toLowerCase(),
      fillTemplate(value, values, { connection: name, header }),
    ]),
  );
}

export function templateFaults(
  { name: connection, settings }: Pick<Connection, "name" | "settings">,
  values: Partial<TemplateValues>,
): TemplateFault[] {
  const context = Object.values(settings.context).flatMap((each) =>
    typeof each === "object" ? Object.values(each) : each,
  );
  return [
    ...context.flatMap((value) => faultsOfTemplate(String(value), values, { connection })),
    ...Object.entries(settings.headers).flatMap(([header, value]) =>
      faultsOfTemplate(value, values, { connection, header }),
    ),
  ];
}

export function actsForCaller({ headers }: Settings): boolean {
  return Object.values(headers).some(hasPlaceholder);
}

/** `values` is null where the gateway asks for itself, which it cannot through a Connection that acts for a caller. */
export function endpointFor(
  { id, tenantId, name, sealedSecret, isRefused, settings }: Connection,
  values: TemplateValues | null,
  defaultMs: number,
): Endpoint {
  if (!values && actsForCaller(settings)) throw new Error(`The Connection ${name} needs a caller`);
  const headers = Object.entries(settings.headers).map(([header, value]) => [
    header.toLowerCase(),
    values ? fillTemplate(value, values, { connection: name, header }) : value,
  ]);
  return {
    id,
    tenantId,
    name,
    sealedSecret,
    isRefused,
    baseUrl: settings.base_url,
    headers: Object.fromEntries(headers),
    reservedParams: settings.reserved_params,
    limits: settings.limits ?? {},
    timeoutMs: settings.timeout_ms ?? defaultMs,
  };
}
