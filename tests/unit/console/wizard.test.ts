import { expect, test } from "vitest";
import { firstPicked, grantsOf } from "@/components/connect/access";
import { asImported } from "@/components/connect/imported";
import { stateOf, stillMissing, textOf } from "@/components/connect/kept-state";
import { acceptedCorrections, correctionsAfter, declining, firstState, workOn } from "@/components/connect/work";
import { CREDENTIAL_KINDS } from "@/components/connections/credential";
import { choicesOf } from "@/lib/importer/outline";

const resource = (key, more = {}) => ({ key, operations: { list: {}, create: {}, update: {}, delete: {} }, ...more });
const contract = {
  name: "Desk",
  resources: [
    resource("hook"),
    resource("ticket", {
      descriptor: {
        actions: [
          { key: "purge", method: "DELETE" },
          { key: "close", method: "POST" },
        ],
      },
    }),
    resource("reply", { parent: "ticket" }),
  ],
};
const hints = { base_url: "", headers: { Accept: "application/json" }, needed_headers: [], reserved_params: [] };
const imported = (url) => asImported({ contract_json: JSON.stringify(contract), hints, notes: [] }, url);

test("no secret is kept for a reload, wherever it was typed, and each is asked for again", () => {
  const addresses = [
    "https://a.example/?key=S3CRET",
    "https://me:S3CRET@a.example",
    "https://a.example/s/S3CRET-0123456789/mcp",
  ];
  for (const [kind, { parts }] of Object.entries(CREDENTIAL_KINDS)) {
    for (const address of addresses) {
      const typed = ["token", "username", "password", "client_secret", "refresh_token", "token_params"];
      const reached = {
        address,
        credential: { kind, parts: Object.fromEntries(typed.map((key) => [key, "S3CRET"])) },
        headers: Object.entries({ ...hints.headers, Sudo: "{principal.email}", "X-Key": "S3CRET {principal.id}" }).map(
          ([name, value]) => ({ name, value }),
        ),
      };
      const first = { ...firstState("mcp"), entry: { address, key: "" }, listed: { server_json: "{}", reached } };
      const work = workOn(imported(address), first);
      const draft = { ...work.draft, ...reached, context: [{ name: "bot", value: "S3CRET" }] };
      const text = textOf({ ...first, work: { ...work, draft, tested: { of: "S3CRET" } } });
      expect(text).not.toContain("S3CRET");

      const again = stateOf(textOf(stateOf(text)));
      expect(again.work.picked).toEqual(work.picked);
      expect(again.work.draft.headers.map(({ value }) => value)).toEqual(["application/json", "{principal.email}", ""]);
      expect(stillMissing(again)).toHaveLength(3 + parts.filter(({ key }) => typed.includes(key)).length);
      expect(stillMissing({ ...again, work: { ...again.work, draft } })).toEqual([]);
    }
  }
});

test("a later test neither drops a hidden field nor ticks what was declined", () => {
  const edit = (name, value) => ({ path: ["descriptor", "fields", name], value });
  const hide = { resource: "ticket", message: "Hide it.", edits: [edit("pin", { hidden: true })] };
  const more = (...names) => ({
    resource: "ticket",
    message: names.join(),
    edits: names.map((name) => edit(name, {})),
  });
  const trial = (...corrections) => ({ results: [{ resource: "ticket", outcome: "read", corrections }] });
  const work = {
    ...workOn(imported(), firstState("openapi")),
    corrections: correctionsAfter([], trial(hide, more("a"))),
  };
  work.declined = declining(work, more("a"), false);
  work.corrections = correctionsAfter(work.corrections, trial(more("a", "b")));
  expect(acceptedCorrections(work)).toEqual([hide]);
  expect(acceptedCorrections(workOn(imported(), { work }))).toEqual([hide]);
});

test("deleting is granted only where it was chosen, and the central Resource comes first", () => {
  const picked = new Map([...firstPicked(contract), ["reply", "delete"], ["hook", "read"]]);
  expect(grantsOf(contract, picked)).toEqual({
    writable: ["ticket", "reply"],
    withheld: ["ticket.delete", "ticket.purge"],
  });
  expect(choicesOf(contract).sort((a, b) => b.weight - a.weight)[0].key).toBe("ticket");
});
