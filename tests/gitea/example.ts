import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { test as base } from "@/tests/support/fixtures";
import { type Gitea, startGitea } from "@/tests/support/gitea";
import { startRecorder } from "@/tests/support/recorder";
import type { Tenant } from "@/tests/support/tenant";

const EXAMPLE = new URL("../../examples/gitea/countersign.yaml", import.meta.url);

/** Applies examples/gitea as its README says, with a recorder before Gitea, and makes a private repository. */
async function connectExample(tenant: Tenant, gitea: Gitea) {
  const recorder = await startRecorder(gitea.url);
  const text = readFileSync(EXAMPLE, "utf8").replace("http://127.0.0.1:3001", recorder.url);
  const configuration = withSecretsFromEnv(parse(text), () => gitea.adminToken).document;
  await tenant.apply(configuration);
  const repo = `Site-${randomBytes(4).toString("hex")}`;
  await gitea.api("POST", "/user/repos", { name: repo, private: true }, { sudo: "writer" });
  const agent = await tenant.agent("assistant", { principal: "writer@example.com" });
  const parent = { owner: "writer", repo };
  return {
    recorder,
    configuration,
    agent,
    parent,
    issues: { resource: "gitea.issue", parent },
    /** Calls Gitea itself, below the repository, as its owner. */
    direct: (method: string, path: string, body?: unknown) =>
      gitea.api(method, `/repos/writer/${repo}${path}`, body, { sudo: "writer" }),
    /** Proposes, approves, and gives the Steps once the Plan has ended. */
    async carryOut(items: unknown[], by = agent) {
      const { plan } = await by.call("data_mutate_batch", { items });
      await tenant.approve(plan);
      return (await by.ended(plan)).steps;
    },
  };
}

export const test = base.extend<{ gitea: Gitea; example: Awaited<ReturnType<typeof connectExample>> }>({
  gitea: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const gitea = await startGitea();
      for (const name of ["writer", "reviewer"]) await gitea.createUser(name);
      await use(gitea);
      await gitea.stop();
    },
    { scope: "worker" },
  ],
  async example({ tenant, gitea }, use) {
    const example = await connectExample(tenant, gitea);
    await use(example);
    await example.recorder.close();
  },
});
