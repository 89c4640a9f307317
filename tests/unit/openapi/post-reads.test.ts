import { expect, test } from "vitest";
import { compileContract } from "@/lib/contract/compile/compile";
import { keepEffects, keepUnconfirmedOut } from "@/lib/importer/keep-effects";
import { keepConfirmed, postReadsOf } from "@/lib/importer/post-reads";

const post = (path) => ({ method: "POST", path, effect: "read-only" });
const action = (key, call) => ({ key, permission: `desk.${key}`, ...call });
const desk = (operations, actions = [], more = {}) => ({
  contract: 1,
  key: "desk",
  name: "Desk",
  resources: [
    {
      key: "ticket",
      model: { name: "Ticket" },
      permissions: { read: "desk.read", create: "desk.create" },
      descriptor: { actions, mutation: { create_input_schema: { type: "object" } } },
      operations: { detail: { path: "/tickets/{ticket:id}" }, ...operations },
    },
  ],
  ...more,
});

/** The effect of each operation that can be called. */
function effectsOf(contract) {
  const compiled = compileContract(contract);
  expect(compiled.issues).toBeUndefined();
  const all = [...compiled.value.app.resources.values()].flatMap(({ operations, actions }) => [
    ...Object.values(operations),
    ...actions.values(),
  ]);
  return Object.fromEntries(all.filter(({ supported }) => supported).map(({ key, effect }) => [key, effect]));
}

const GUESSED = desk(
  { list: { ...post("/tickets/filter"), count_path: "/tickets/count" } },
  [action("similar", post("/tickets/{ticket:id}/similar")), action("stats", { ...post("/stats"), method: "GET" })],
  { tools: [action("search", post("/search"))] },
);

test("every POST that would skip review is put to the person", () => {
  expect(postReadsOf(GUESSED)).toEqual([
    { route: "/tickets/filter", operations: ["ticket.list"] },
    { route: "/tickets/count", operations: ["ticket.list"] },
    { route: "/tickets/{ticket}/similar", operations: ["ticket.similar"] },
    { route: "/search", operations: ["tool.search"] },
  ]);
});

test("exactly the confirmed routes stay reads, and the Contract still compiles", () => {
  const routes = postReadsOf(GUESSED).map(({ route }) => route);
  for (const confirmed of [[], routes, ["/tickets/filter"], ["/search"]]) {
    const kept = keepConfirmed(GUESSED, new Set(confirmed));
    expect(postReadsOf(kept).map(({ route }) => route)).toEqual(confirmed);
    expect(compileContract(kept).ok).toBe(true);
  }
  expect(effectsOf(keepConfirmed(GUESSED, new Set()))).toEqual({
    detail: "read-only",
    stats: "read-only",
    similar: "non-idempotent",
    search: "non-idempotent",
  });
});

test("importing again leaves a write a write, though it now looks like a list", () => {
  const earlier = desk({}, [action("filter", { method: "POST", path: "/tickets/filter" })], { tools: GUESSED.tools });
  const notes = [];
  expect(effectsOf(keepUnconfirmedOut(earlier, GUESSED, notes))).toEqual({
    detail: "read-only",
    stats: "read-only",
    similar: "non-idempotent",
    filter: "non-idempotent",
    search: "read-only",
  });
  expect(notes.map(({ about }) => about)).toContain("POST /tickets/filter");
});

test("importing again lowers no effect, but may raise one", () => {
  const safe = { effect: "idempotent", idempotency: { header: "Idempotency-Key", retention_seconds: 60 } };
  const sync = { method: "GET", path: "/sync" };
  const careful = desk({ create: { path: "/tickets" } }, [action("sync", sync)]);
  const bold = desk({ create: { path: "/tickets", ...safe } }, [action("sync", { ...sync, effect: "read-only" })]);
  expect(effectsOf(keepEffects(careful, bold, []))).toEqual(effectsOf(careful));
  expect(effectsOf(keepEffects(bold, careful, []))).toEqual(effectsOf(careful));
  expect(effectsOf(keepEffects(bold, bold, []))).toMatchObject({ create: "idempotent", sync: "read-only" });
});
