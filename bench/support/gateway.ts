import { join } from "node:path";
import type { Pool } from "pg";
import { openStore } from "@/lib/platform/database/store";
import { createLog } from "@/lib/platform/log";
import { startPostgres } from "@/tests/support/postgres";
import { Api } from "./api";
import type { Bench } from "./bench";
import { type Program, ROOT, startProgram, temporaryFolder } from "./program";
import { WRITER } from "./things";

export const OWNER = { email: "owner@example.com", password: "a password for the bench" };

const SETTINGS = {
  COUNTERSIGN_SECRET: "the-master-secret-of-the-bench-which-is-long",
  COUNTERSIGN_SETUP_TOKEN: "the-set-up-token-of-the-bench",
  COUNTERSIGN_METRICS_TOKEN: "the-metrics-token-of-the-bench",
};

type Storage = { databaseUrl: string | null; dataDir: string; env?: Record<string, string> };
/** `through` puts something between the gateway and PostgreSQL, and gives its address. */
type Options = { env?: Record<string, string>; through?(databaseUrl: string): Promise<string> };

function serve(bench: Bench, { databaseUrl, dataDir, env: more }: Storage): Promise<Program> {
  const profile = bench.profiles ? ["--cpu-prof", `--cpu-prof-dir=${bench.profiles}`] : [];
  const argsFor = (port: string): string[] => [
    ...profile,
    join(ROOT, "dist/cli.js"),
    "serve",
    "--port",
    port,
    "--data-dir",
    dataDir,
  ];
  const env = { ...SETTINGS, ...more, ...(databaseUrl && { DATABASE_URL: databaseUrl }) };
  return startProgram(bench, argsFor, { readyPath: "/api/health", env });
}

/** The built server as it is shipped: with its console, log, metrics and limits, on a database that flushes to disk. */
export class Gateway {
  program: Program;
  owner: Api;
  readonly #bench: Bench;
  readonly #storage: Storage;
  readonly #ownerToken: string;

  private constructor(bench: Bench, storage: Storage, program: Program, ownerToken: string) {
    this.#bench = bench;
    this.#storage = storage;
    this.#ownerToken = ownerToken;
    this.program = program;
    this.owner = this.anotherOwner();
  }

  static async start(bench: Bench, configuration: object, { env, through }: Options = {}): Promise<Gateway> {
    const postgres = bench.database === "postgres" ? await startPostgres({ fsync: true }) : null;
    bench.defer(() => postgres?.stop());
    const databaseUrl = postgres && ((await through?.(postgres.url)) ?? postgres.url);
    const storage = { databaseUrl, dataDir: temporaryFolder(bench), env };
    const program = await serve(bench, storage);
    const setup = { ...OWNER, setup_token: SETTINGS.COUNTERSIGN_SETUP_TOKEN, tenant: "acme" };
    const { token } = await new Api(bench, program.url).post<{ token: string }>("/api/v1/setup", setup);
    const gateway = new Gateway(bench, storage, program, token);
    await gateway.owner.post("/apply", configuration);
    return gateway;
  }

  /** The owner, on a connection of their own. */
  anotherOwner(tenant = "acme"): Api {
    return new Api(this.#bench, `${this.program.url}/api/v1/tenants/${tenant}`, this.#ownerToken);
  }

  /** Makes one more tenant, and gives its owner and the token of its agent. */
  async addTenant(slug: string, configuration: object): Promise<{ owner: Api; token: string }> {
    await new Api(this.#bench, this.program.url, this.#ownerToken).post("/api/v1/tenants", { slug, name: slug });
    const owner = this.anotherOwner(slug);
    await owner.post("/apply", configuration);
    const { token } = await owner.post<{ token: string }>("/agents/assistant/tokens", { principal: WRITER });
    return { owner, token };
  }

  /** An agent with a token and a connection of its own. Its paths are below `/api`. */
  async agent(name = "assistant", customer?: string): Promise<Api> {
    const issued = await this.owner.post<{ token: string }>(`/agents/${name}/tokens`, { principal: WRITER, customer });
    return new Api(this.#bench, `${this.program.url}/api`, issued.token);
  }

  async agents(count: number): Promise<Api[]> {
    const agents: Api[] = [];
    while (agents.length < count) agents.push(await this.agent());
    return agents;
  }

  /** Stops the server, because only one process may open the embedded database. */
  async stopAndQuery<Result>(work: (pool: Pool) => Promise<Result>): Promise<Result> {
    await this.program.stop();
    const store = await openStore(this.#storage, createLog("warn"));
    return work(store.pool).finally(store.close);
  }

  async startAgain(): Promise<void> {
    this.program = await serve(this.#bench, this.#storage);
    this.owner = this.anotherOwner();
  }
}
