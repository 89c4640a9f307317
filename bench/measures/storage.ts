import { randomBytes } from "node:crypto";
import { json } from "node:stream/consumers";
import { approve, completion, planOf } from "@/bench/support/api";
import { type Figure, type Measure, shown, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { thing, thingsConfiguration } from "@/bench/support/things";
import { listen } from "@/tests/support/listen";

const READERS = 8;
const megabytes = (bytes: number): string => `${shown(bytes / 2 ** 20)} MB`;

/** What a Plan on records of 100 KB adds to the database, and what its route answers, under a heap of 512 MB. */
export const storage: Measure = async (bench) => {
  // Random, so that the database cannot compress it.
  const description = randomBytes(75_000).toString("base64");
  const changed = new Map<number, object>();
  const app = await listen(async (request, response) => {
    const id = Number(request.url?.split("/")[2]);
    if (request.method === "PATCH") changed.set(id, (await json(request)) as object);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ ...thing(id), description, ...changed.get(id) }));
  });
  bench.defer(app.close);
  const env = { NODE_OPTIONS: "--max-old-space-size=512" };
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url), { env });

  async function databaseBytes(): Promise<number> {
    const sql = "SELECT pg_database_size(current_database()) AS bytes";
    const { rows } = await gateway.stopAndQuery((pool) => pool.query<{ bytes: string }>(sql));
    await gateway.startAgain();
    return Number(rows[0]?.bytes);
  }

  const figures: Figure[] = [];
  let size = await databaseBytes();
  const loads = [
    { what: "A title changes", count: 1_000, input: { title: "New" } },
    { what: "The 100 KB are replaced", count: 320, input: { description: "Short" } },
  ];
  for (const { what, count, input } of loads) {
    const ids = times(bench.quick ? count / 10 : count, (at) => String(at + 1));
    const agent = await gateway.agent();
    const plan = await planOf(agent, "data_mutate_batch", {
      items: [{ resource: "things.thing", operation: "update", ids, input }],
    });
    await approve(gateway.owner, plan);
    await completion(agent, plan);
    const read = async (query: string): Promise<number> =>
      (await gateway.anotherOwner().text("GET", `/plans/${plan.id}${query}`)).length;
    const [whole = 0] = await Promise.all(times(READERS, () => read("")));
    const routes = `${megabytes(whole)} to each of ${READERS} readers, ${megabytes(await read("?brief=true"))} to the page`;
    const before = size;
    size = await databaseBytes();
    figures.push({
      what: `${what} in ${shown(ids.length)} records`,
      value: `${megabytes(size - before)} stored, ${routes}`,
    });
  }
  return figures;
};
