import type { Page } from "@playwright/test";
import { APPROVER, EDITOR, WRITER } from "@/tests/support/notes";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

type Step = (page: Page) => Promise<unknown>;

const within = (page: Page) => page.getByRole("dialog");
const press = (name: string | RegExp) => (page: Page) =>
  page.getByRole("button", { name, exact: true }).first().click();
const fill = (label: string, value: string) => (page: Page) =>
  within(page).getByLabel(label, { exact: true }).last().fill(value);
const tick = (name: string) => (page: Page) => within(page).getByRole("checkbox", { name }).first().click();
const choose = (menu: string, item: string) => async (page: Page) => {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
};
const pair = (noun: string, at: number, name: string): Step[] => [
  press(`Add ${noun}`),
  fill(`Name of ${noun} ${at}`, name),
  fill(`Value of ${noun} ${at}`, "yes"),
];
const provider = (name: string): Step[] => [
  fill("Name", name),
  fill("Issuer", `https://${name}.example.com`),
  fill("Client id", "id"),
];
const slackSecrets = (word: string): Step[] => [
  fill("Bot token", `xoxb-${word}`),
  fill("Signing secret", word.repeat(4)),
];
const rule = (name: string): Step[] => [press("Add a rule"), fill("Name", name), press("Put in the draft")];
const statement = (operation: string): Step[] => [
  press("Add statement"),
  fill("Operations", operation),
  fill("On Connections", "notes"),
];

interface Form {
  path: string;
  open: Step[];
  /** What is entered in the tab that saves first, and in the one that saves second. */
  theirs: Step[];
  mine: Step[];
  save: string;
  /** What the conflict must show. */
  shows: string | RegExp;
  /** Part of the export after the second tab has saved again. */
  both: object;
}

const has = (...items: object[]) => expect.arrayContaining(items.map((item) => expect.objectContaining(item)));

const TIDY = { effect: "allow", connections: ["*"], operations: ["note.list", "note.update", "note.delete"] };

/** Requiring single sign-on needs a sign-in through a provider, so single-sign-on.spec.ts has its conflict. */
const FORMS: Form[] = [
  {
    path: "members",
    open: [choose(`Actions for ${EDITOR}`, "Edit")],
    theirs: [tick("owner")],
    mine: pair("attribute", 1, "mine"),
    save: "Save",
    shows: /Roles.*owner/,
    both: { members: has({ email: EDITOR, roles: [], attributes: { mine: "yes" } }) },
  },
  {
    path: "roles",
    open: [choose("Actions for note-taker", "Edit")],
    theirs: [tick("audit.read")],
    mine: [tick("plans.read")],
    save: "Save",
    shows: "audit.read",
    both: { roles: [{ permissions: expect.arrayContaining(["audit.read", "plans.read"]) }] },
  },
  {
    path: "customers",
    open: [choose("Actions for globex", "Edit")],
    theirs: [fill("Name", "Globex Ltd")],
    mine: pair("attribute", 1, "mine"),
    save: "Save",
    shows: "Globex Ltd",
    both: { customers: [{ name: "Globex Ltd", attributes: { mine: "yes" } }] },
  },
  {
    path: "policies",
    open: [choose("Actions for notes-access", "Edit")],
    theirs: [...statement("note.delete"), (page) => within(page).getByLabel("Effect").last().selectOption("deny")],
    mine: statement("note.list"),
    save: "Save",
    shows: /deny.*note\.delete/,
    both: { policies: [{ statements: [{}, { effect: "deny" }, { operations: ["note.list"] }] }, {}] },
  },
  {
    path: "policies",
    open: [choose("Actions for tidy", "Edit")],
    theirs: [press("Remove note.delete")],
    mine: [press("Remove note.update")],
    save: "Save",
    shows: "note.delete",
    both: { policies: has({ name: "tidy", statements: [{ ...TIDY, operations: ["note.list"] }] }) },
  },
  {
    path: "connections/notes",
    open: [press("Edit")],
    theirs: pair("header", 2, "X-Theirs"),
    mine: [fill("Time limit in seconds", "3")],
    save: "Save",
    shows: "X-Theirs",
    both: { connections: has({ headers: expect.objectContaining({ "X-Theirs": "yes" }), timeout_ms: 3000 }) },
  },
  {
    path: "connections/notes",
    open: [press("Rotate")],
    theirs: [fill("Token", "theirs")],
    mine: [fill("Token", "mine")],
    save: "Replace credential",
    shows: "Credential set",
    both: { connections: has({ timeout_ms: 3000 }) },
  },
  {
    path: "agents/assistant",
    open: [press("Edit")],
    theirs: [tick("notes-access")],
    mine: [fill("Description", "Mine")],
    save: "Deploy",
    shows: /Policies.*notes-access/,
    both: { agents: has({ description: "Mine", policies: [] }) },
  },
  {
    path: "bindings",
    open: [choose("Unassigned", "Assign a Connection")],
    theirs: [fill("Connection", "other")],
    mine: [fill("Connection", "notes")],
    save: "Assign",
    shows: /Connection.*other/,
    both: { assignments: [{ crn: "notes" }] },
  },
  {
    path: "rules",
    open: [],
    theirs: rule("theirs"),
    mine: rule("mine"),
    save: "Save the rules",
    shows: "Rules, theirs",
    both: { rules: [{ name: "theirs" }, { name: "mine" }] },
  },
  {
    path: "notifications",
    open: [press("Add notification")],
    theirs: [(page) => within(page).getByLabel("Send").selectOption("principal")],
    mine: [],
    save: "Save",
    shows: "principal",
    both: { notifications: [{ email: "principal" }, { email: "approvers" }] },
  },
  {
    path: "members",
    open: [press("Add provider")],
    theirs: provider("theirs"),
    mine: provider("mine"),
    save: "Save",
    shows: "theirs.example.com",
    both: { single_sign_on: [{ name: "mine" }, { name: "theirs" }] },
  },
  {
    path: "slack",
    open: [press("Set up Slack")],
    theirs: [...slackSecrets("theirs"), tick("Show records' values")],
    mine: slackSecrets("mine"),
    save: "Save",
    shows: /Values.*No/,
    both: { slack: { values: false } },
  },
];

test("every form, opened twice and saved twice, shows the other change and loses neither", async ({
  page,
  context,
  tenant,
  notes,
}) => {
  await tenant.apply({
    customers: [{ key: "globex" }],
    connections: [{ ...notes.configuration.connections[0], name: "other" }],
    members: [{ email: EDITOR, roles: ["owner"] }],
    policies: [{ name: "tidy", statements: [TIDY] }],
    agents: [{ name: "support", bindings: { notes: { app: "notes", scope: "customer", key: "theirs" } } }],
  });
  await openAs(page, `/t/${tenant.slug}/members`);
  const other = await context.newPage();
  const exported = () => tenant.owner.get("/configuration");
  const conflict = page.getByRole("alert").filter({ hasText: "Someone else has" });
  async function enter(tab: Page, path: string, steps: Step[]) {
    await tab.goto(`/t/${tenant.slug}/${path}`);
    for (const step of steps) await step(tab);
  }

  for (const { path, open, theirs, mine, save, shows, both } of FORMS) {
    await test.step(`${path}: ${save}`, async () => {
      const buttonOf = (tab: Page) =>
        (open.length > 0 ? within(tab) : tab).getByRole("button", { name: save, exact: true });
      const submit = async (tab: Page) => {
        await buttonOf(tab).click();
        await expect(buttonOf(tab)).toBeHidden();
      };
      await Promise.all([enter(page, path, [...open, ...mine]), enter(other, path, [...open, ...theirs])]);
      await submit(other);
      const stored = await exported();
      await buttonOf(page).click();
      await expect(conflict).toContainText(shows);
      expect(await exported()).toEqual(stored);
      await submit(page);
      expect(await exported()).toMatchObject(both);
    });
  }

  await test.step("two limits on a member do not merge to none", async () => {
    const limit = (...customers: string[]) => tenant.apply({ members: [{ email: EDITOR, customers }] });
    await tenant.apply({ customers: [{ key: "initech" }] });
    await limit("globex", "initech");
    await enter(page, "members", [choose(`Actions for ${EDITOR}`, "Edit"), press("Remove initech")]);
    await limit("initech");
    await press("Save")(page);
    await expect(conflict).toContainText(/both changed the customers.*Yours replaces theirs/);
    await press("Save")(page);
    await expect(within(page)).toBeHidden();
    expect((await exported()).members).toEqual(has({ email: EDITOR, customers: ["globex"] }));
  });

  await test.step("a removed member does not return", async () => {
    await enter(page, "members", [choose(`Actions for ${APPROVER}`, "Edit")]);
    await tenant.apply({ members: [{ email: APPROVER, removed: true }] });
    await press("Save")(page);
    await expect(conflict).toContainText("stays removed");
    await expectAccessible(page);
    expect((await exported()).members).not.toEqual(has({ email: APPROVER }));
  });

  await test.step("nor does an entry that has gone from a list, and nothing is called removed that is not", async () => {
    const hook = (path: string) => ({
      notifications: [{ events: ["budget.exceeded"], webhook: { url: `${notes.app.url}/${path}` } }],
    });
    const providers = page.getByRole("list", { name: "Providers" });
    await tenant.apply(hook("first"));
    for (const [path, open, save, theirs] of [
      ["notifications", press("Remove"), "Remove", hook("second")],
      ["notifications", press("Edit"), "Save", hook("third")],
      [
        "members",
        () => providers.getByRole("button", { name: "Edit" }).first().click(),
        "Save",
        { single_sign_on: [] },
      ],
    ] as const) {
      await enter(page, path, [open]);
      await tenant.apply(theirs);
      const stored = await exported();
      for (const _ of ["first", "again"]) {
        const answer = page.waitForResponse(/\/apply/);
        await within(page).getByRole("button", { name: save, exact: true }).click();
        expect((await answer).status()).toBe(409);
        await expect(conflict).toContainText("stays removed");
      }
      expect(await exported()).toEqual(stored);
    }
  });

  await test.step("a file is applied only over what its dry run saw", async () => {
    await enter(page, "configuration", []);
    await page.getByLabel("Configuration", { exact: true }).fill(`members: [{ email: ${WRITER}, roles: [developer] }]`);
    await press("Dry run")(page);
    await expect(page.getByText("Dry run: 1 to change")).toBeVisible();
    await tenant.apply({ members: [{ email: WRITER }] });
    await press("Apply 1 change")(page);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/Line 1.*has been changed since/);

    await page.getByLabel("Configuration", { exact: true }).fill("policies: [{ name: tidy, removed: true }]");
    await press("Dry run")(page);
    await expect(page.getByText("Dry run: 1 to remove")).toBeVisible();
    await tenant.apply({ agents: [{ name: "late", policies: ["tidy"] }] });
    await press("Apply 1 change")(page);
    await expect(page.getByRole("main").getByRole("alert")).toContainText("no longer do what its dry run showed");
  });

  await test.step("a removal lists what names it, and shows a change that came after that", async () => {
    await enter(page, "apps/notes", [press("More"), (tab) => tab.getByRole("menuitem", { name: "Remove" }).click()]);
    await expect(within(page).getByRole("list")).toContainText(
      /Connection "notes".*Policy "notes-access".*agent "assistant"/,
    );
    await tenant.owner.post("/apps/notes/state", { disabled: true });
    await press("Remove")(page);
    await expect(conflict).toContainText("Disabled");
    const remove = within(page).getByRole("button", { name: "Remove", exact: true });
    await expect(remove).toBeEnabled();
    await tenant.apply({ agents: [{ name: "late", bindings: { mine: { crn: "notes" } } }] });
    await remove.click();
    await expect(conflict).toContainText("changed what this affects");
    await expect(within(page).getByRole("list")).toContainText('The agent "late" loses its binding "mine"');
    await press("Remove")(page);
    await expect(page.getByText("No App yet")).toBeVisible();
  });
});
