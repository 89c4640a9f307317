import { startServer } from "@/lib/cli/server";
import type { Contract } from "@/lib/contract/schema/contract";
import type { PlanView, StepView } from "@/lib/plans/views/schemas";
import type { JsonObject } from "@/lib/platform/json";
import { startPostgres } from "@/tests/support/postgres";
import { Api, approve, planOf } from "./api";
import type { Bench } from "./bench";
import { OWNER } from "./gateway";
import { temporaryFolder } from "./program";
import { WRITER } from "./things";

const SETUP_TOKEN = "the-set-up-token-of-the-bench";

/** Runs a script that is no measure of bench/main.ts, and cleans up after it. */
export async function withBench(work: (bench: Bench) => Promise<void>): Promise<void> {
  const cleanUps: (() => unknown)[] = [];
  try {
    await work({ database: "postgres", quick: false, profiles: undefined, defer: (each) => cleanUps.unshift(each) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

/** An agent's way to one imported App, through a real gateway. Its binding is named `app`. */
export interface ImportedApp {
  call<Answer>(tool: string, args: object): Promise<Answer>;
  /** Proposes one write, has the owner approve it, and gives its Step once it has ended. */
  write(tool: "data_mutate" | "data_action", args: object): Promise<StepView>;
}

type Connect = (contract: Contract, connection: JsonObject) => Promise<ImportedApp>;

/** Starts a gateway from the sources, and gives the way to connect Apps to it. */
export async function startGatewayForImports(bench: Bench): Promise<Connect> {
  const postgres = await startPostgres();
  bench.defer(postgres.stop);
  const env = { DATABASE_URL: postgres.url, COUNTERSIGN_SETUP_TOKEN: SETUP_TOKEN, COUNTERSIGN_LOG_LEVEL: "error" };
  const options = { host: "127.0.0.1", port: 0, dataDir: temporaryFolder(bench), console: "none" } as const;
  const server = await startServer({ ...options, env: { ...env, COUNTERSIGN_SECRET: SETUP_TOKEN.repeat(2) } });
  bench.defer(server.close);
  const setup = { ...OWNER, setup_token: SETUP_TOKEN, tenant: "acme" };
  const { token } = await new Api(bench, server.url).post<{ token: string }>("/api/v1/setup", setup);
  const owner = new Api(bench, `${server.url}/api/v1/tenants/acme`, token);

  return async (contract, connection) => {
    const name = contract.key;
    const crn = `crn:countersign:acme:service/${name}`;
    const principal = `${name}.${WRITER}`;
    await owner.post("/apply", {
      apps: [contract],
      connections: [{ name, app: name, ...connection }],
      roles: [{ name, permissions: ["agent.data.read", "agent.data.write", `${name}.*`] }],
      members: [{ email: principal, roles: [name] }],
      policies: [{ name, statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
      agents: [{ name, policies: [name], bindings: { app: { crn } } }],
    });
    const issued = await owner.post<{ token: string }>(`/agents/${name}/tokens`, { principal });
    const agent = new Api(bench, `${server.url}/api`, issued.token);
    return {
      call: (tool, args) => agent.post(`/v1/tools/${tool}`, args),
      async write(tool, args) {
        let plan: PlanView = await planOf(agent, tool, args);
        if (plan.approval !== "awaiting") throw new Error(`A write did not wait for approval: ${plan.approval}`);
        await approve(owner, plan);
        while (plan.ended_at === null) plan = await planOf(agent, "plan_status", { plan_id: plan.id, wait_ms: 25_000 });
        return plan.steps[0] as StepView;
      },
    };
  };
}
