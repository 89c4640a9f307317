import { cpus } from "node:os";
import { compileContract } from "@/lib/contract/compile/compile";

const RESOURCES = 500;
const FIELDS = 20;
const ROUNDS = 5;
const BUDGET_MS = 1000;

function perField(value: () => object): object {
  return Object.fromEntries(Array.from({ length: FIELDS }, (_, at) => [`field_${at}`, value()]));
}

function inputSchema(): object {
  return {
    type: "object",
    additionalProperties: false,
    properties: perField(() => ({ type: "string", maxLength: 200 })),
  };
}

function resource(at: number): object {
  const permission = `bench.thing${at}`;
  const code = { type: "object", properties: { code: { type: "string", pattern: `^[A-Z]{2}-${at}$` } } };
  return {
    key: `thing${at}`,
    model: { name: `Thing${at}`, columns: [{ name: "id", type: "integer" }] },
    permissions: {
      read: `${permission}.read`,
      create: `${permission}.write`,
      update: `${permission}.write`,
      delete: `${permission}.write`,
    },
    descriptor: {
      fields: { ...perField(() => ({ type: "string" })), secret: { hidden: true } },
      mutation: { create_input_schema: inputSchema(), update_input_schema: inputSchema() },
      actions: [
        {
          key: "archive",
          permission: `${permission}.write`,
          method: "POST",
          path: `/things${at}/{thing:id}/archive`,
          input_schema: code,
        },
      ],
    },
    list: { filters: { field_0: { schema: { type: "string" } } } },
  };
}

function routes(at: number): object[] {
  const controller = `Thing${at}Controller`;
  return [
    ...["GET", "POST"].map((method) => ({ method, path: `/things${at}`, controller })),
    ...["GET", "PATCH", "DELETE"].map((method) => ({ method, path: `/things${at}/{thing:id}`, controller })),
  ];
}

function timeCompile(): number {
  const indexes = Array.from({ length: RESOURCES }, (_, at) => at);
  const document = {
    contract: 1,
    key: "bench",
    name: "Bench",
    routes: indexes.flatMap(routes),
    resources: indexes.map(resource),
  };
  const start = performance.now();
  const result = compileContract(document);
  if (!result.ok) throw new Error(`The bench's Contract is faulty: ${JSON.stringify(result.issues[0])}`);
  return Math.round(performance.now() - start);
}

const first = timeCompile();
const median = Array.from({ length: ROUNDS }, timeCompile).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
console.log(
  `${RESOURCES} Resources of ${FIELDS} fields and 6 operations: ${first} ms at first, then ${median} ms (median of ${ROUNDS})`,
);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
if (first > BUDGET_MS) {
  console.error(`That is over the budget of ${BUDGET_MS} ms.`);
  process.exitCode = 1;
}
