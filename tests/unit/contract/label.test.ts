import { expect, it } from "vitest";
import { compileContract } from "@/lib/contract/compile/compile";
import { recordLabel, recordUrl } from "@/lib/contract/records/label";
import { compiled, resourceOf } from "./fixtures";

const fields = { id: {}, first: {}, last: {}, team: { read_at: "/team/name" }, pin: { hidden: true } };

const contract = (descriptor) => ({
  contract: 1,
  key: "staff",
  name: "Staff",
  resources: [
    {
      key: "person",
      model: { name: "Person" },
      permissions: { read: "staff.read" },
      descriptor: { fields, ...descriptor },
      operations: { list: { path: "/people" } },
    },
  ],
});
const person = (descriptor) => resourceOf(compiled(contract(descriptor)), "person");

it.each([
  [{ first: "Ann", last: "Lee" }, "Ann Lee"],
  [{ first: "{last}", last: "$&" }, "{last} $&"],
  [{ first: null, last: "Lee" }, "Lee"],
  [{ first: {}, last: "" }, null],
])("names %j %j", (raw, label) => {
  expect(recordLabel(person({ display_field: "{first} {last}" }), raw)).toBe(label);
});

it.each([
  ["/people/{id}", 7, "/people/7"],
  ["/{id}", "/evil.example?a#b", "/%2Fevil.example%3Fa%23b"],
  ["https://staff.example/?who={id}", "a&b", "https://staff.example/?who=a%26b"],
  ["/people/{id}", "..", null],
  ["/people/{id}", "\ud800", null],
  ["/people/{id}", null, null],
  ["id", "/people/7", null],
])("links %s with %j to %j", (url_field, id, url) => {
  expect(recordUrl(person({ url_field }), { id })).toBe(url);
});

it.each([
  [{ display_field: "{first} {lats}" }, 'Did you mean "last"'],
  [{ display_field: "{first} {last" }, "in pairs"],
  [{ display_field: "{first} {pin}" }, '"pin" is hidden'],
  [{ url_field: "/people/{team.pin}" }, '"team.pin" is hidden'],
  [{ url_field: "javascript:open({id})" }, "must start with"],
  [{ url_field: "{first}/edit" }, "must start with"],
  [{ url_field: "//{first}/edit" }, "must start with"],
  [{ url_field: "https://staff.example{first}/edit" }, "must start with"],
  [{ fields: { boss: { name_at: "/boss/name" } } }, 'Needs "references"'],
])("refuses %j", (descriptor, words) => {
  expect(compileContract(contract(descriptor))).toMatchObject({
    issues: [{ message: expect.stringContaining(words) }],
  });
});
