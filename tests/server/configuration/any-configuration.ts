import fc from "fast-check";
import { notesAs } from "@/tests/support/notes";

const APPS = { notes: "notes", "notes-eu": "notes", service: "notes", pages: "wiki" };
const CONNECTIONS = Object.keys(APPS);
const CUSTOMERS = ["globex", "initech"];
const MEMBERS = ["ann@example.com", "bob@example.com"];
const ROLES = ["writer", "lead"];
const POLICIES = ["wide", "narrow"];
const AGENTS = ["assistant", "support"];

const { constant, constantFrom, record, subarray, tuple } = fc;
const rarely = <Value>(value: Value, otherwise: Value) =>
  constantFrom(otherwise, otherwise, otherwise, otherwise, otherwise, value);
const each = (names: string[], entry: (name: string) => fc.Arbitrary<unknown>) => tuple(...names.map(entry));
const spelt = (spellings: string[], names: string[]) =>
  tuple(constantFrom(...spellings), constantFrom(...names)).map((parts) => parts.join(""));

/** SLUG stands for the tenant's own. */
const WHOLE = ["", "crn:countersign:SLUG:service/"];
const patterns = fc.array(
  spelt([...WHOLE, "crn:*:service/", "*:SLUG:*", "*/"], [...CONNECTIONS, "*", "*", "notes*", "*-eu"]),
  { minLength: 1, maxLength: 3 },
);
const operations = subarray(["note.*", "*.list", "*.update", "comment.create"], { minLength: 1 });
const statement = (effect: string) => record({ effect: constant(effect), connections: patterns, operations });

const connection = (name: string) =>
  record({
    name: constant(name),
    app: constant(APPS[name]),
    base_url: constant("http://127.0.0.1:4010"),
    secret: constant(null),
    customer: name === "service" ? constantFrom("globex", null) : constant(null),
    context: constantFrom("le_main", "0010", "{principal.attributes.login}").map((public_id) => ({
      legalEntity: { public_id },
    })),
    headers: rarely({ "X-Entity": "{customer.attributes.entity}" }, {}),
    disabled: rarely(true, false),
  });

const agent = (name: string) =>
  record({
    name: constant(name),
    policies: subarray(POLICIES, { minLength: 1 }),
    bindings: record({
      main:
        name === "assistant"
          ? record({ crn: spelt(WHOLE, CONNECTIONS) })
          : record({
              app: constant("notes"),
              scope: constantFrom("tenant", "customer", "principal"),
              key: constant("own"),
            }),
    }),
    disabled: rarely(true, false),
  });

const assignments = tuple(
  ...[
    { scope: "tenant" },
    ...CUSTOMERS.map((owner) => ({ scope: "customer", owner })),
    ...MEMBERS.map((owner) => ({ scope: "principal", owner })),
  ].map((slot) =>
    record({ crn: spelt(WHOLE, ["notes", "notes-eu"]), revoked: rarely(true, false) }).map((more) => ({
      key: "own",
      ...slot,
      ...more,
    })),
  ),
);

const rule = (name: string) =>
  record({
    name: constant(name),
    connections: patterns,
    operations,
    outcome: constantFrom("approve", "reject", "review"),
  }).map((drawn) => (drawn.outcome === "review" ? { ...drawn, approvers: { roles: ["lead"] } } : drawn));

const document = record({
  apps: each(["notes", "wiki"], (key) => rarely(true, false).map((disabled) => ({ ...notesAs(key), disabled }))),
  customers: each(CUSTOMERS, (key) => record({ key: constant(key), attributes: rarely({}, { entity: "no" }) })),
  connections: each(CONNECTIONS, connection),
  roles: each(ROLES, (name) =>
    tuple(rarely("agent.data.read", "agent.data.*"), constantFrom("notes.*", "notes.note.*", "*.read")).map(
      (permissions) => ({ name, permissions }),
    ),
  ),
  members: each(MEMBERS, (email) =>
    record({
      email: constant(email),
      roles: subarray([...ROLES, "approver"], { minLength: 1 }),
      customers: rarely(["initech"], []),
      attributes: rarely({}, { login: "1.10" }),
    }),
  ),
  policies: each(POLICIES, (name) =>
    record({
      name: constant(name),
      statements: tuple(statement("allow"), statement(name === "wide" ? "allow" : "deny")),
    }),
  ),
  agents: each(AGENTS, agent),
  assignments,
  rules: each(["first", "second"], rule),
});

const removal = constantFrom(
  {},
  { apps: [{ key: "wiki", removed: true }] },
  { customers: [{ key: "globex", removed: true }] },
  { connections: [{ name: "notes-eu", removed: true }] },
  { roles: [{ name: "lead", removed: true }] },
  { policies: [{ name: "narrow", removed: true }] },
);

const callers = each(AGENTS, (name) =>
  record({
    agent: constant(name),
    binding: constant("main"),
    principal: constantFrom(...MEMBERS),
    customer: constantFrom(...CUSTOMERS),
  }),
);

/** A whole configuration, something to remove from it afterwards, and someone to ask about for each agent. */
export const anyConfiguration = record({ document, removal, callers });
