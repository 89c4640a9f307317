import { z } from "zod";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { text } from "@/lib/platform/schemas";
import { STDIO_NAME } from "@/lib/platform/stdio-servers";
import { stdioNameOf } from "@/lib/upstream/address";
import { headerNameSchema } from "@/lib/upstream/secret";
import type { Endpoint } from "@/lib/upstream/upstream";
import {
  fillTemplate,
  hasOnlyKnownPlaceholders,
  hasPlaceholder,
  TEMPLATE_CHOICES,
  type TemplateValues,
} from "./template";

const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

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
      template.regex(HEADER_VALUE, "Must be one line of ASCII."),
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
}

export function contextFor({ settings }: Connection, values: TemplateValues): JsonObject {
  const fill = (value: Json): Json => {
    if (typeof value === "string") return fillTemplate(value, values);
    return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, fill(each)])) : value;
  };
  return fill(settings.context) as JsonObject;
}

/** The headers that say whom a call is for, filled in. The others are fixed by the Connection's revision. */
export function actingAs({ settings }: Connection, values: TemplateValues): Record<string, string> {
  const templates = Object.entries(settings.headers).filter(([, value]) => hasPlaceholder(value));
  return Object.fromEntries(templates.map(([header, value]) => [header.toLowerCase(), fillTemplate(value, values)]));
}

export function actsForCaller({ headers }: Settings): boolean {
  return Object.values(headers).some(hasPlaceholder);
}

/** `values` is null where the gateway asks for itself, which it cannot through a Connection that acts for a caller. */
export function endpointFor(
  { id, tenantId, name, sealedSecret, settings }: Connection,
  values: TemplateValues | null,
  defaultMs: number,
): Endpoint {
  if (!values && actsForCaller(settings)) throw new Error(`The Connection ${name} needs a caller`);
  const headers = Object.entries(settings.headers).map(([header, value]) => {
    const filled = values ? fillTemplate(value, values) : value;
    if (HEADER_VALUE.test(filled)) return [header.toLowerCase(), filled];
    const cure = `An owner must correct the value behind ${value}.`;
    throw new Problem("forbidden", `The Connection's header ${header} would not be one line of ASCII. ${cure}`);
  });
  return {
    id,
    tenantId,
    name,
    sealedSecret,
    baseUrl: settings.base_url,
    headers: Object.fromEntries(headers),
    reservedParams: settings.reserved_params,
    limits: settings.limits ?? {},
    timeoutMs: settings.timeout_ms ?? defaultMs,
  };
}
