import { expect, test } from "vitest";
import { imported, read, WIDGETS, write } from "./helpers";

const replacing = (...tools) => [...WIDGETS.filter(({ name }) => !tools.some((tool) => tool.name === name)), ...tools];
const without = (...names) => WIDGETS.filter(({ name }) => !names.includes(name));

test("importing the same tools again changes nothing", () => {
  const { contract } = imported(WIDGETS);
  const again = imported(WIDGETS, { into: contract });
  expect(again.contract).toEqual(contract);
  expect(again.notes).toBe("");
});

test("edits are kept, and what was not edited follows the server", () => {
  const into = imported(WIDGETS).contract;
  into.resources[0].descriptor.fields.color = { hidden: true };
  into.resources[0].operations.update.effect = "non-idempotent";
  Object.assign(into.tools[0], { key: "mail", description: "Ours." });
  into.tools.pop();
  into.pinned_tools.pop();

  const tools = replacing(
    read("list_widgets", { "color?": "string", "size?": "string", "owner?": "string" }),
    write("update_widget", { widget_id: "integer", "name?": "string", "color?": "string", "weight?": "number" }),
    write("delete_widget", { id: "integer" }),
    write("reboot"),
  );
  const { effects, resource, contract, notes } = imported(tools, { into });
  expect(effects).toEqual({
    "widget.list": "read-only",
    "widget.detail": "read-only",
    "widget.update": "non-idempotent",
    "widget.delete": "reconcilable",
    "tool.mail": "non-idempotent",
    "tool.reboot": "non-idempotent",
  });
  expect(resource.operations.update.arguments).toEqual({ widget_id: "{widget:id}" });
  expect(resource.descriptor.fields).toMatchObject({ color: { hidden: true }, weight: { type: "number" } });
  expect(Object.keys(resource.list.filters)).toContain("owner");
  expect(contract.tools[0].description).toBe("Ours.");
  expect(contract.pinned_tools).toEqual(tools);
  expect(notes).toContain("update_widget: Pinned anew. Changed: input schema.");
});

test("no write becomes read-only or gets a lower effect, and a new tool reads only once it is confirmed", () => {
  const unpaired = imported(WIDGETS, { readOnly: [] });
  const tools = [...WIDGETS.map((tool) => ({ ...tool, hints: { readOnlyHint: true } })), read("count_widgets")];
  const { effects, notes } = imported(tools, { into: unpaired.contract });
  expect(effects).toEqual({ ...unpaired.effects, "tool.count_widgets": "non-idempotent" });
  expect(notes).toContain("send_mail: It does not become read-only");

  const confirming = (name) => imported(tools, { into: unpaired.contract, readOnly: [name] }).effects;
  expect(confirming("count_widgets")["tool.count_widgets"]).toBe("read-only");
  expect(() => confirming("send_mail")).toThrow('never makes "send_mail" read-only');
});

test("a tool whose server takes back its readOnlyHint stays a read only if that is confirmed", () => {
  const { contract: into, effects } = imported(WIDGETS);
  const tools = replacing(write("list_widgets"), write("get_weather", { city: "string" }));
  const { "widget.list": _, ...rest } = effects;
  expect(imported(tools, { into }).effects).toEqual({ ...rest, "tool.get_weather": "non-idempotent" });
  expect(imported(tools, { into, readOnly: ["list_widgets", "get_weather"] }).effects).toEqual(effects);
});

test("what called a tool that is gone goes with it, and a renamed tool keeps its role", () => {
  const into = imported(WIDGETS).contract;
  into.guides = [{ key: "go", title: "Go", steps: [{ text: "Mail it.", work_action: "tool.send_mail" }] }];
  const gone = imported(without("send_mail", "update_widget"), { into });
  expect(Object.keys(gone.effects)).toEqual(["widget.list", "widget.detail", "tool.get_weather"]);
  expect(gone.contract.guides[0].steps).toEqual([{ text: "Mail it." }]);
  expect(gone.notes).toContain("widget.update: Removed: the server no longer has update_widget.");

  const renamed = [...without("update_widget"), { ...WIDGETS[2], name: "patch_widget" }];
  expect(imported(renamed, { into }).resource.operations.update.tool).toBe("patch_widget");
});

test("a Contract that was written by hand gains only the new pins", () => {
  const tools = [
    write("read_text_file", { path: "string" }),
    write("write_file", { path: "string", content: "string" }),
  ];
  const resource = {
    key: "file",
    model: { name: "File" },
    permissions: { read: "files.read", update: "files.write" },
    operations: {
      detail: {
        tool: "read_text_file",
        effect: "read-only",
        arguments: { path: "{it:path}" },
        mcp: { result: "text" },
      },
      update: { tool: "write_file", arguments: { path: "{it}" } },
    },
  };
  const into = {
    contract: 1,
    key: "files",
    name: "Files",
    protocol: "mcp",
    pinned_tools: tools,
    resources: [resource],
  };
  const described = tools.map((tool) => ({ ...tool, description: "New words." }));
  expect(imported(described, { into }).contract).toEqual({
    ...into,
    pinned_tools: described,
    imported: expect.anything(),
  });
});
