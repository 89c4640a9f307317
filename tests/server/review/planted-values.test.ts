import { expect } from "vitest";
import { PERMISSIONS } from "@/lib/access/permissions";
import { ROUTES } from "@/lib/admin/all-routes";
import { type Route, TENANT } from "@/lib/http/route";
import { test } from "@/tests/support/fixtures";
import { memberWith } from "./helpers";
import { plant } from "./plant";

const PLANTED = /planted [a-z]+/gi;

const nameOf = ({ method, path }: Route) => `${method} ${path.replace(TENANT, "")}`;
/** Reads come first, and then what ends a Plan, so that each finds something to show. */
const rank = (route: Route) =>
  route.method === "GET" ? 0 : /decision|cancel|settle|dismiss|stop/.test(route.path) ? 2 : 1;
const OF_TENANT = ROUTES.filter(({ path, method }) => path.startsWith(TENANT) && method !== "DELETE").toSorted(
  (a, b) => rank(a) - rank(b),
);

/** Sends every route of the tenant, for each Plan and Step. Gives the planted values by the route that showed them. */
async function sweep(tenant, member, plans, routes = OF_TENANT) {
  const { run_id } = (await tenant.owner.get(`/plans/${plans[0].id}`)).plan;
  const guess = { name: "guess", when: "has(input.title) && input.title != ''", outcome: "reject" };
  const shown: Record<string, string[]> = {};
  for (const route of routes) {
    const name = nameOf(route);
    const indexes = route.path.includes("/steps/{") ? [0, 1, 2, 3] : [0];
    for (const { id } of route.path.includes("/plans/{") ? plans : [plans[0]]) {
      for (const index of indexes) {
        const params = {
          plans: id,
          steps: index,
          runs: run_id,
          agents: "assistant",
          apps: "notes",
          connections: "notes",
        };
        const path = route.path
          .replace("{slug}", tenant.slug)
          .replace(/([\w-]+)\/\{\w+}/g, (_, kind) => `${kind}/${params[kind] ?? "none"}`);
        const hash = /decision|revise/.test(name) && (await tenant.owner.get(`/plans/${id}`)).plan.hash;
        const input = {
          "POST /plans/{id}/decision": { verdict: "reject", hash },
          "POST /plans/{id}/revise": { hash, steps: [{ index: 0, comment: "Seen." }] },
          "POST /plans/{id}/steps/{index}/settle": { outcome: "applied" },
          "POST /rules/replay": { rules: [guess] },
        }[name];
        const { status, body } = await member.send(
          route.method,
          path,
          route.method === "POST" ? (input ?? {}) : undefined,
        );
        expect(status, name).toBeLessThan(500);
        const values = JSON.stringify(body).match(PLANTED);
        if (values) shown[name] = [...(shown[name] ?? []), ...values];
      }
    }
  }
  return shown;
}

async function tracesFor(member) {
  const { plans } = await member.get("/plans?search=planted");
  return [...plans, ...(await member.get("/corrections")).corrections].length;
}

const TO_HR = { name: "personnel", outcome: "review", approvers: { roles: ["hr"] } };
const without = (permission: string) => PERMISSIONS.filter((other) => other !== permission);

test.for([
  ["is private to others, from a member who holds everything", { ...TO_HR, private: true }, ["*"]],
  ["a rule gives to another role, from a member without plans.read", TO_HR, ["notes.*", ...without("plans.read")]],
  ["is in an App that the member may not read", { name: "any", outcome: "review" }, PERMISSIONS],
])("no route shows a value of a Plan that %s", async ([, rule, permissions], { tenant, notes }) => {
  const insider = await memberWith(tenant, "hr", ["*"]);
  const outsider = await memberWith(tenant, "outsider", permissions);
  await tenant.apply({ rules: [rule] });
  const plans = await plant(tenant, notes, insider);

  expect([await tracesFor(outsider), await tracesFor(insider)]).toEqual([0, 3]);
  // Stopping the agent would leave the insider nothing to see.
  const harmless = OF_TENANT.filter(({ path }) => !path.endsWith("/stop"));
  expect(await sweep(tenant, outsider, plans, harmless)).toEqual({});

  const shown = await sweep(tenant, insider, plans);
  const ofPlan = ["", "/warnings", "/names", "/steps/{index}/attempts", "/steps/{index}/record"];
  expect(Object.keys(shown)).toEqual(
    expect.arrayContaining([
      ...["GET /plans", "GET /attention", "GET /agents/{agent}/writes", "POST /rules/replay"],
      ...ofPlan.map((part) => `GET /plans/{id}${part}`),
      ...["revise", "repropose", "undo", "steps/{index}/settle"].map((part) => `POST /plans/{id}/${part}`),
    ]),
  );
  const places = "label name input step respelt stale lost reason edit note open drift error vote".split(" ");
  expect(Object.values(shown).flat()).toEqual(expect.arrayContaining(places.map((place) => `planted ${place}`)));

  const followUps = (await insider.get("/plans")).plans.filter(({ origin }) => origin !== "agent");
  expect(followUps.map(({ origin }) => origin)).toEqual(expect.arrayContaining(["undo", "reproposal"]));
  expect(await sweep(tenant, outsider, followUps)).toEqual({});
});
