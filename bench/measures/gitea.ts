import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { Api, approve, completion, planOf } from "@/bench/support/api";
import { alternate, atMost, leeway, type Measure, median, shown, timed, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { ROOT } from "@/bench/support/program";
import { startGitea } from "@/tests/support/gitea";

const REPOSITORY = "/repos/writer/tracker";
const AS_WRITER = { sudo: "writer" };

/** A batch of updates on a real Gitea, from proposal to end, against the same reads and writes made directly. */
export const gitea: Measure = async (bench) => {
  const [rounds, updates] = bench.quick ? [1, 50] : [3, 200];
  const server = await startGitea();
  bench.defer(server.stop);
  await server.createUser("writer");
  await server.api("POST", "/user/repos", { name: "tracker" }, AS_WRITER);
  const direct = new Api(bench, `${server.url}/api/v1${REPOSITORY}`, server.adminToken);
  const send = (method: string, path: string, body?: object): Promise<{ title: string }> =>
    direct.send(method, path, body, AS_WRITER);
  const numbers = times(updates, (at) => at + 1);
  for (const number of numbers) await send("POST", "/issues", { title: `Issue ${number}` });

  const configuration = parse(readFileSync(join(ROOT, "examples/gitea/countersign.yaml"), "utf8"), { merge: true });
  Object.assign(configuration.connections[0], {
    base_url: `${server.url}/api/v1`,
    secret: { type: "bearer", token: server.adminToken },
  });
  const gateway = await Gateway.start(bench, configuration);
  const agent = await gateway.agent();

  let round = 0;
  async function checked(retitleAll: (title: string) => Promise<void>): Promise<number> {
    const title = `Round ${++round}`;
    const ms = await timed(() => retitleAll(title));
    for (const number of numbers) equal((await send("GET", `/issues/${number}`)).title, title);
    return ms;
  }
  const { ours, theirs } = await alternate(rounds, {
    ours: () =>
      checked(async (title) => {
        const update = { resource: "gitea.issue", operation: "update", parent: { owner: "writer", repo: "tracker" } };
        const items = numbers.map((number) => ({ ...update, id: String(number), input: { title } }));
        const plan = await planOf(agent, "data_mutate_batch", { items });
        await approve(gateway.owner, plan);
        await completion(agent, plan);
      }),
    // A read for the diff; then for each, the stale check, the write and the read back.
    theirs: () =>
      checked(async (title) => {
        for (const number of numbers) await send("GET", `/issues/${number}`);
        for (const number of numbers) {
          await send("GET", `/issues/${number}`);
          await send("PATCH", `/issues/${number}`, { title });
          await send("GET", `/issues/${number}`);
        }
      }),
  });
  const ratio = median(ours) / median(theirs);
  return [
    { what: `${updates} updates through Countersign`, value: `${shown(median(ours) / 1000)} s` },
    { what: "The same requests made directly", value: `${shown(median(theirs) / 1000)} s` },
    { what: "Ratio of times", value: shown(ratio), target: atMost(1.3 * (1 + leeway(bench)), ratio) },
  ];
};
