import { expect, test } from "vitest";
import { choose } from "@/lib/importer/select";
import { STYLES } from "../../support/api-styles";
import { call, document, integer, listOf, object, pair, string } from "../../support/openapi";
import { imported } from "./helpers";

function desk(fields = {}, more = {}) {
  const ticket = object({ id: integer, title: string, tag_id: integer, ...fields });
  return document({
    "/tickets": { get: call(listOf(ticket)) },
    "/tickets/{id}": { get: call(ticket), put: call(ticket, { body: object({ title: string }) }), delete: call(null) },
    "/tickets/{id}/close": { post: call(null) },
    ...pair("/tags", object({ id: integer })),
    ...more,
  });
}

function edited(edit, source = desk()) {
  const { contract, declared } = imported(source);
  edit(declared("ticket"), contract);
  return contract;
}

test("the same document again changes nothing", () => {
  for (const { document } of Object.values(STYLES)) {
    const { contract } = imported(document);
    const again = imported(document, { into: contract });
    expect([again.contract, again.said("merge")]).toEqual([contract, []]);
  }
});

test("what a person changed, added or removed stays so, import after import, and the rest follows the document", () => {
  const into = edited(
    (ticket) => {
      ticket.descriptor.fields.title.label = "Subject";
      ticket.descriptor.fields.mine = { type: "string", read_at: "/a/b" };
      ticket.descriptor.actions[0].sets = { title: "Closed" };
      ticket.operations.update.replaces = false;
      delete ticket.operations.delete;
      delete ticket.permissions.delete;
    },
    desk({ old: string, size: string }),
  );
  const next = desk({ title: { ...string, format: "email" }, size: integer, added: string });

  const second = imported(next, { into });

  for (const { declared, built } of [second, imported(next, { into: second.contract })]) {
    expect(declared("ticket").descriptor.fields).toEqual({
      id: integer,
      title: { ...string, label: "Subject" },
      tag_id: { ...integer, references: "tag" },
      size: integer,
      mine: { type: "string", read_at: "/a/b" },
      added: string,
    });
    expect(built("ticket").operations).toMatchObject({ update: { replaces: false }, delete: { supported: false } });
    expect(built("ticket").actions.get("close")?.sets).toEqual({ title: "Closed" });
  }
  expect(second.said("merge")).toEqual([
    "ticket/descriptor/fields/title: Your edit is kept, although the document changed this.",
    "ticket/descriptor/fields/old: Removed: the document no longer has it.",
    "ticket/descriptor/fields/size: Updated.",
    "ticket/descriptor/fields/added: Added.",
  ]);
});

test("a renamed Resource is known by its route, and keeps its permissions", () => {
  const into = edited((ticket) => Object.assign(ticket, { key: "case" }));
  const { contract, declared } = imported(desk({}, pair("/tickets/{ticket}/notes", object({ id: integer }))), { into });
  expect(contract.resources.map(({ key, parent }) => [key, parent])).toEqual([
    ["tag", undefined],
    ["case", undefined],
    ["note", "case"],
  ]);
  expect([declared("case").permissions.read, declared("case").descriptor.actions[0].permission]).toEqual([
    "desk.ticket.read",
    "desk.ticket.close",
  ]);
});

test("Resources that were not chosen stay out, and can still be chosen", () => {
  const into = choose(imported(desk()).contract, ["ticket"]);
  expect(into.imported?.["/tags"]).toBe("");
  const { contract, whole, said } = imported(desk({}, pair("/tags/{tag}/uses", object({ id: integer }))), { into });
  expect([contract.resources.map(({ key }) => key), said("merge")]).toEqual([["ticket"], []]);

  const chosen = choose(whole, ["ticket", "tag"]);
  expect(imported(desk(), { into: chosen }).contract.resources.map(({ key }) => key)).toEqual(["ticket", "tag"]);
});

test("a Resource that the document lost goes, unless it was edited", () => {
  const onlyTags = document(pair("/tags", object({ id: integer })));
  const keysAfter = (into) => imported(onlyTags, { into }).contract.resources.map(({ key }) => key);
  expect(keysAfter(edited(() => {}))).toEqual(["tag"]);
  expect(keysAfter(edited((ticket) => Object.assign(ticket.descriptor, { title: "Case" })))).toEqual(["tag", "ticket"]);
});

test("a hidden field stays hidden when the document stops naming it, and a new secret is hidden", () => {
  const { declared } = imported(desk({ password: string }), { into: imported(desk({ api_key: string })).contract });
  expect(declared("ticket").descriptor.fields).toMatchObject({ api_key: { hidden: true }, password: { hidden: true } });
});
