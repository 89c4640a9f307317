import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { DEFAULT_LIMITS, type Limits, limitVariable } from "./limits";
import { checkInput } from "./parse-input";
import { type ForwardProxies, readProxies } from "./proxies";
import { StartupError } from "./startup-error";
import { readStdioServers, type StdioServer } from "./stdio-servers";
import type { TraceSettings } from "./tracing";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Config {
  /** The public origin, with no trailing slash. */
  readonly publicUrl: string;
  /** The port listened on. */
  readonly port: number;
  readonly dataDir: string;
  readonly databaseUrl: string | null;
  readonly secret: string | null;
  readonly previousSecret: string | null;
  readonly setupToken: string;
  readonly egressAllow: readonly string[] | null;
  readonly forwardProxies: ForwardProxies;
  readonly stdioServers: ReadonlyMap<string, StdioServer>;
  /** How many reverse proxies stand in front, and so how much of X-Forwarded-For to believe. */
  readonly proxies: number;
  readonly smtpUrl: string | null;
  readonly mailFrom: string | null;
  /** Slack's Web API, with no trailing slash. */
  readonly slackApiUrl: string;
  /** Whether an MCP client may name itself by the address of a document, which the server then fetches. */
  readonly clientDocuments: boolean;
  readonly logLevel: string;
  readonly metricsToken: string | null;
  readonly traces: TraceSettings | null;
  readonly limits: Limits;
}

const secret = z.string().min(32, "Must have 32 characters or more. `openssl rand -base64 32` makes one.");

const collector = z.url({ protocol: /^https?$/, error: "Must be an address such as http://localhost:4318" });

const environmentSchema = z
  .object({
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, "Must start with postgres:// or postgresql://")
      .optional(),
    COUNTERSIGN_URL: z
      .url({ protocol: /^https?$/, error: "Must be an address such as https://countersign.example.com", abort: true })
      .refine((url) => new URL(url).pathname === "/", "Must have no path: the console is served from the root")
      .optional(),
    COUNTERSIGN_SECRET: secret.optional(),
    COUNTERSIGN_PREVIOUS_SECRET: secret.optional(),
    COUNTERSIGN_SETUP_TOKEN: z.string().optional(),
    COUNTERSIGN_EGRESS_ALLOW: z.string().optional(),
    COUNTERSIGN_MCP_SERVERS: z.string().optional(),
    COUNTERSIGN_PROXIES: z.coerce.number().int().min(0).default(0),
    SMTP_URL: z
      .url({ protocol: /^smtps?$/, error: "Must be an address such as smtp://user:password@mail.example.com:587" })
      .optional(),
    COUNTERSIGN_MAIL_FROM: z.string().optional(),
    COUNTERSIGN_SLACK_API_URL: z
      .url({ protocol: /^https?$/, error: "Must be an address such as https://slack.com/api" })
      .default("https://slack.com/api"),
    COUNTERSIGN_CLIENT_DOCUMENTS: z.stringbool("Must be true or false.").default(true),
    COUNTERSIGN_METRICS_TOKEN: z.string().trim().optional(),
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.transform((url) => `${url.replace(/\/$/, "")}/v1/traces`).optional(),
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: collector.optional(),
    OTEL_SDK_DISABLED: z.string().trim().toLowerCase().optional(),
    OTEL_TRACES_EXPORTER: z.string().trim().toLowerCase().optional(),
    OTEL_TRACES_SAMPLER: z.string().trim().toLowerCase().default("parentbased_traceidratio"),
    OTEL_TRACES_SAMPLER_ARG: z.coerce.number().min(0).max(1).default(1),
    COUNTERSIGN_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  })
  .refine((env) => !env.DATABASE_URL || env.COUNTERSIGN_SECRET, {
    path: ["COUNTERSIGN_SECRET"],
    error: "Required with DATABASE_URL, and the same on every instance. `openssl rand -base64 32` makes one.",
  });

function readLimits(env: Environment): Limits {
  const entries = Object.entries(DEFAULT_LIMITS).map(([name, standard]) => {
    if (!env[limitVariable(name)]) return [name, standard];
    const value = Number(env[limitVariable(name)]);
    if (Number.isSafeInteger(value) && value > 0) return [name, value];
    throw new StartupError(`${limitVariable(name)}: Must be a whole number above zero. The default is ${standard}.`);
  });
  return Object.fromEntries(entries);
}

function tracesOf(set: z.output<typeof environmentSchema>): TraceSettings | null {
  const url = set.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? set.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!url || set.OTEL_SDK_DISABLED === "true" || set.OTEL_TRACES_EXPORTER === "none") return null;
  const sampler = set.OTEL_TRACES_SAMPLER;
  const ratio = sampler.endsWith("always_on") ? 1 : sampler.endsWith("always_off") ? 0 : set.OTEL_TRACES_SAMPLER_ARG;
  return { url, ratio, followsParent: sampler.startsWith("parentbased_") };
}

export function listenUrl(host: string, port: number): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

export function readConfig(env: Environment, flags: { host: string; port: number; dataDir: string }): Config {
  // An empty variable counts as unset, as compose files and CI systems leave them.
  const checked = checkInput(environmentSchema, Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!checked.ok) {
    throw new StartupError(checked.issues.map(({ path, message }) => `${path.slice(1)}: ${message}`).join("\n"));
  }
  const set = checked.value;
  return {
    publicUrl: new URL(set.COUNTERSIGN_URL ?? listenUrl(flags.host, flags.port)).origin,
    port: flags.port,
    dataDir: resolve(flags.dataDir),
    databaseUrl: set.DATABASE_URL ?? null,
    secret: set.COUNTERSIGN_SECRET ?? null,
    previousSecret: set.COUNTERSIGN_PREVIOUS_SECRET ?? null,
    setupToken: set.COUNTERSIGN_SETUP_TOKEN ?? randomBytes(24).toString("base64url"),
    egressAllow:
      set.COUNTERSIGN_EGRESS_ALLOW?.split(",")
        .map((entry) => entry.trim())
        .filter(Boolean) ?? null,
    forwardProxies: readProxies(env),
    stdioServers: set.COUNTERSIGN_MCP_SERVERS ? readStdioServers(set.COUNTERSIGN_MCP_SERVERS) : new Map(),
    proxies: set.COUNTERSIGN_PROXIES,
    smtpUrl: set.SMTP_URL ?? null,
    mailFrom: set.COUNTERSIGN_MAIL_FROM ?? null,
    slackApiUrl: set.COUNTERSIGN_SLACK_API_URL.replace(/\/+$/, ""),
    clientDocuments: set.COUNTERSIGN_CLIENT_DOCUMENTS,
    logLevel: set.COUNTERSIGN_LOG_LEVEL,
    metricsToken: set.COUNTERSIGN_METRICS_TOKEN || null,
    traces: tracesOf(set),
    limits: readLimits(env),
  };
}

/** The master secret: the configured one, or else one kept in the data folder. Call it with that folder locked. */
export function masterSecret(config: Config): string {
  if (config.secret) return config.secret;
  const file = join(config.dataDir, "secret");
  if (!existsSync(file)) {
    // Made aside, or a full disk would leave an empty secret for the next start to use.
    writeFileSync(`${file}.new`, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, "utf8").trim();
}
