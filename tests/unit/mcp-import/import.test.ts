import { expect, test } from "vitest";
import { imported, object, read, WIDGETS, write } from "./helpers";

test("tools of one kind of record become a Resource, hints become guesses, and other tools keep their names", () => {
  const { contract, effects, notes, resource } = imported(WIDGETS);
  expect(contract).toMatchObject({ key: "acme", name: "Acme", protocol: "mcp", pinned_tools: WIDGETS });
  expect(effects).toEqual({
    "widget.list": "read-only",
    "widget.detail": "read-only",
    "widget.update": "reconcilable",
    "tool.send_mail": "non-idempotent",
    "tool.get_weather": "read-only",
  });
  expect(resource.operations.update).toEqual({ tool: "update_widget", arguments: { id: "{widget:id}" } });
  expect(resource.descriptor.fields).toMatchObject({ id: { type: "integer" }, password: { hidden: true } });
  expect(notes).toContain("get_weather: A guess from its readOnlyHint");
});

test.each([
  ["listWidgets", "getWidget", "updateWidget", "widgetId"],
  ["list-widgets", "get-widget", "update-widget", "widget-id"],
  ["widgets_list", "widgets_get", "widgets_update", "widget_id"],
  ["widget.list", "widget.read", "widget.patch", "id"],
  ["acme_search_widgets", "acme_get_widget_by_id", "acme_edit_widget", "widgetID"],
  ["API-get-all-widgets", "API-retrieve-a-widget", "API-patch-widget", "widget_id"],
  ["GetWidgetList", "FetchWidgetDetails", "ModifyWidget", "Id"],
  ["find_widgets", "find_widget", "update_widget_by_id", "widget"],
])("%s, %s and %s are paired, with the id in %s", (list, detail, update, id) => {
  const tools = [read(list), read(detail, { [id]: "string" }), write(update, { [id]: "string", "name?": "string" })];
  const { contract, resource } = imported(tools);
  expect(contract.tools).toBeUndefined();
  expect(resource.key).toBe("widget");
  expect(resource.operations).toMatchObject({
    list: { tool: list },
    detail: { tool: detail, arguments: { [id]: "{widget:id}" } },
    update: { tool: update, arguments: { [id]: "{widget:id}" } },
  });
});

test.each([
  ["post", ["list_posts", "get_post", "update_post"]],
  ["post", ["post_list", "post_get", "post_update"]],
  ["list", ["list_lists", "get_list", "update_list"]],
  ["purchase_order", ["listPurchaseOrders", "getPurchaseOrder", "updatePurchaseOrder"]],
  ["status", ["list_statuses", "get_status", "update_status"]],
  ["series", ["list_series", "get_series", "update_series"]],
])("a %s is found in %s", (key, [list, detail, update]) => {
  const { effects } = imported([read(list), read(detail, { id: "string" }), write(update, { id: "string" })]);
  expect(Object.keys(effects)).toEqual([`${key}.list`, `${key}.detail`, `${key}.update`]);
});

const fields = object({ "name?": "string" });
test.each([
  [{ widget_id: "integer", changes: fields }, { widget_id: "{widget:id}" }, "/changes"],
  [{ widget: object({ id: "integer", "name?": "string" }) }, { widget: { id: "{widget:id}" } }, "/widget"],
  [{ params: object({ id: "integer", data: fields }) }, { params: { id: "{widget:id}" } }, "/params/data"],
  [
    { widgets: { type: "array", items: object({ id: "integer", "name?": "string" }) } },
    { widgets: [{ id: "{widget:id}" }] },
    "/widgets/0",
  ],
])("wrapped input is unwrapped: %#", (members, given, input_at) => {
  const { resource, app } = imported([read("get_widget", { id: "integer" }), write("update_widget", members)]);
  expect(resource.operations.update).toEqual({ tool: "update_widget", arguments: given, mcp: { input_at } });
  expect(Object.keys(app.resources.get("widget").operations.update.inputSchema.properties)).toEqual(["name"]);
});

test("what a list and a detail both require is the parent, and a list's other arguments page and filter", () => {
  const repo = { owner: "string", repo: "string" };
  const issue = object({ number: "integer", title: "string", api_key: "string" });
  const { app, resource } = imported([
    read(
      "list_issues",
      { ...repo, "state?": "string", "query?": "string", "cursor?": "string" },
      { output_schema: object({ issues: { type: "array", items: issue }, next_cursor: "string" }) },
    ),
    read("get_issue", { ...repo, issue_number: "integer" }, { output_schema: object({ issue }) }),
    write("create_issue", { ...repo, title: "string" }),
    write("delete_issue", { ...repo, issue_number: "integer" }),
  ]);
  expect(app.resources.get("issue")).toMatchObject({ parentParams: ["owner", "repo"], idParams: ["issue"] });
  expect(resource).toMatchObject({
    list: { search: { param: "query" }, filters: { state: {} } },
    descriptor: { display_field: "title", fields: { api_key: { hidden: true } } },
    operations: {
      list: { mcp: { records_at: "/issues", pagination: { style: "cursor", cursor_at: "/next_cursor" } } },
      detail: { mcp: { record_at: "/issue" } },
      create: { arguments: { owner: "{owner}", repo: "{repo}" } },
      delete: { arguments: { issue_number: "{issue:number}" } },
    },
  });
});

test("without a hint nothing reads unasked, and a hint does not make a Resource's write a read", () => {
  const unhinted = WIDGETS.map(({ hints: _, ...tool }) => tool);
  const { effects, notes } = imported(unhinted);
  expect(new Set(Object.values(effects))).toEqual(new Set(["non-idempotent"]));
  expect(notes).toContain("confirm that these only read: list_widgets, get_widget.");
  expect(imported(unhinted, { readOnly: ["get_widget"] }).effects).toMatchObject({
    "widget.update": "reconcilable",
    "tool.list_widgets": "non-idempotent",
  });

  const lying = imported([...WIDGETS.slice(0, 2), read("delete_widget", { id: "integer" }), read("wipe_disk")]);
  expect(lying.effects["widget.delete"]).toBe("reconcilable");
  expect(lying.notes).toMatch(/wipe_disk: .* Its name suggests a write\./);
});

test("tools that only sound alike stay tools", () => {
  const text = { output_schema: object({ content: "string" }) };
  const { contract } = imported([
    read("read_file", { path: "string" }, text),
    read("search_files", { path: "string", pattern: "string" }, text),
    write("edit_file", { path: "string", edits: "array" }),
    read("list_directory", { path: "string" }),
    write("create_directory", { path: "string" }),
    read("get_entity", { name: "string" }),
    write("delete_entities", { names: "array" }),
  ]);
  expect(contract.resources).toBeUndefined();
});

test("a pairing by hand takes fixed arguments and a place for the id, and its reads must be confirmed", () => {
  const method = { type: "string", enum: ["get", "create", "update"] };
  const tools = [
    write("issue_read", { method, ref: "integer" }),
    write("issue_write", { method, "target?": "integer", "title?": "string" }),
  ];
  const pairings = [
    {
      key: "issue",
      detail: { tool: "issue_read", fixed: { method: "get" } },
      create: { tool: "issue_write", fixed: { method: "create" } },
      update: { tool: "issue_write", fixed: { method: "update" }, id: "/target" },
    },
  ];
  expect(imported(tools, { pairings, readOnly: ["issue_read"] }).resource.operations).toMatchObject({
    detail: { arguments: { method: "get", ref: "{issue:ref}" } },
    create: { arguments: { method: "create" } },
    update: { arguments: { method: "update", target: "{issue:ref}" } },
  });
  expect(() => imported(tools, { pairings })).toThrow('First confirm that "issue_read" only reads');
});

test("a name that no key can be, and a schema that cannot be checked here, still give a tool", () => {
  const email = { type: "string", pattern: "^(?!\\.)\\S+@\\S+$" };
  const { contract } = imported([write("list"), write("files/sync.all"), write("2fa"), write("invite", { email })]);
  expect(contract.tools.map(({ key }) => key)).toEqual(["list_tool", "files_sync_all", "tool_2fa", "invite"]);
  expect(contract.tools[3].input_schema).toEqual(object({ email: "string" }));
  expect(contract.pinned_tools[3].input_schema).toEqual(object({ email }));
});

test("a result that is one string is a record's text only if the update takes it by that name", () => {
  const detailWith = (name) =>
    imported([
      read("get_page", { path: "string" }, { output_schema: object({ [name]: "string" }) }),
      write("update_page", { path: "string", content: "string" }),
    ]).resource?.operations.detail.mcp;
  expect(detailWith("content")).toEqual({ result: "text", text_field: "content" });
  expect(detailWith("value")).toBeUndefined();
});
