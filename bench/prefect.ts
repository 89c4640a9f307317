// Checks that a real Prefect works as it is imported, with no edit: npx tsx bench/prefect.ts PATH_TO_PREFECT
import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { importOpenApi } from "@/lib/importer/openapi/import";
import type { JsonObject } from "@/lib/platform/json";
import { Api } from "./support/api";
import { type Bench, times } from "./support/bench";
import { type ImportedApp, startGatewayForImports, withBench } from "./support/imported-app";
import { startProgram, temporaryFolder } from "./support/program";

type Named = JsonObject & { id: string; name: string };
type Page = { records: Named[]; next_cursor: string | null; total?: number };

const COUNT = 70;
const PAGE_SIZE = 30;

async function startPrefect(bench: Bench, command: string): Promise<string> {
  const args = (port: string): string[] => ["server", "start", "--host", "127.0.0.1", "--port", port, "--no-services"];
  const env = {
    PREFECT_HOME: temporaryFolder(bench),
    PREFECT_UI_ENABLED: "false",
    PREFECT_SERVER_ANALYTICS_ENABLED: "false",
    DO_NOT_TRACK: "1",
  };
  return `${(await startProgram(bench, args, { command, env, readyPath: "/api/health" })).url}/api`;
}

const nameAt = (at: number): string => `job-${String(at).padStart(2, "0")}`;

async function seed(prefect: Api): Promise<void> {
  for (let at = 0; at < COUNT; at++) {
    const fields = { name: nameAt(at), tags: [at % 10 === 0 ? "nightly" : "hourly"] };
    const flow = await prefect.post<Named>("/flows/", fields);
    await prefect.post("/deployments/", { ...fields, flow_id: flow.id });
  }
}

async function checkLists(app: ImportedApp, resource: string): Promise<Named> {
  const query = (args: object): Promise<Page> => app.call("data_query", { resource, limit: PAGE_SIZE, ...args });
  const namesOf = ({ records }: Page): string[] => records.map(({ name }) => name);
  const pages = [await query({ sort: "-name" })];
  for (let cursor = pages[0]?.next_cursor; cursor; cursor = pages.at(-1)?.next_cursor)
    pages.push(await query({ sort: "-name", cursor }));
  deepStrictEqual(pages.flatMap(namesOf), times(COUNT, nameAt).reverse());
  strictEqual(pages[0]?.total, COUNT);

  const nightly = await query({ filter: { tags_all: ["nightly"] }, sort: "name" });
  deepStrictEqual(
    namesOf(nightly),
    times(COUNT / 10, (at) => nameAt(at * 10)),
  );
  strictEqual(nightly.total, COUNT / 10);
  const one = await query({ filter: { name_like: "b-42" } });
  deepStrictEqual(namesOf(one), ["job-42"]);
  console.log(`${resource}: listed ${COUNT} in ${pages.length} pages, sorted, counted and filtered`);
  return one.records[0] as Named;
}

async function checkUpdate(app: ImportedApp, prefect: Api, kind: string, id: string, input: JsonObject): Promise<void> {
  const read = (): Promise<JsonObject> => prefect.get(`/${kind}s/${id}`);
  const before = await read();
  const step = await app.write("data_mutate", { resource: `app.${kind}`, operation: "update", id, input });
  const changes = Object.entries(input).map(([field, after]) => ({ field, before: before[field], after }));
  const { status, error, mismatches } = step;
  deepStrictEqual({ status, error, mismatches }, { status: "succeeded", error: null, mismatches: [] });
  deepStrictEqual(new Set(step.changes), new Set(changes));
  const after = await read();
  for (const { field, after: value } of changes) deepStrictEqual(after[field], value);
  console.log(`app.${kind}: updated ${Object.keys(input).join(" and ")} after approval, with no mismatch`);
}

const [command] = process.argv.slice(2);
ok(command, "Give the path of the prefect program.");

await withBench(async (bench) => {
  const [url, connect] = await Promise.all([startPrefect(bench, command), startGatewayForImports(bench)]);
  const prefect = new Api(bench, url);
  await seed(prefect);
  const { contract, notes } = importOpenApi(JSON.stringify(await prefect.get("/openapi.json")));
  const reads = notes.filter(({ kind }) => kind === "read_only");
  strictEqual(notes[0], reads[0]);
  console.log(`Imported ${contract.resources?.length} Resources, with ${reads.length} POSTs taken to only read`);

  const app = await connect(contract, { base_url: url });
  const flow = await checkLists(app, "app.flow");
  await checkUpdate(app, prefect, "flow", flow.id, { tags: ["weekly", "finance"] });
  const deployment = await checkLists(app, "app.deployment");
  await checkUpdate(app, prefect, "deployment", deployment.id, { description: "Closes the books", tags: ["weekly"] });
  await checkUpdate(app, prefect, "deployment", deployment.id, { paused: true });
  await checkUpdate(app, prefect, "deployment", deployment.id, { version: "2.0", parameters: { year: 2026 } });
});
