import { DEMO } from "@/lib/cli/demo/configuration";
import { countersign, serve } from "@/tests/support/command";
import { emptyStorage } from "@/tests/support/storage";
import { signInTo } from "./support/browser";
import { test as base, expect } from "./support/fixtures";

// Each is a backup of that release's demo, under the tests' master secret. Add one for a release, and never change one.
const RELEASES = [
  { version: "0.1.0", plans: 11, head: "60:v1:a6ffcf1dc517b44e85ebf93c92cfc62875efb6ae1af226289ac33c1d015b4ed6" },
];

// Each has a server of its own.
const test = base.extend({ baseURL: undefined });

for (const { version, plans, head } of RELEASES) {
  test(`data that ${version} stored opens whole`, async ({ page }) => {
    const storage = await emptyStorage();
    const restore = ["restore", `tests/releases/${version}/demo-backup.gz`, "--data-dir", storage.dataDir];
    expect(await countersign(restore, { env: storage.env })).toMatchObject({ code: 0 });
    // It starts only if the stored secrets open.
    const server = await serve(storage);
    const ask = async (path) => (await page.request.get(`${server.url}/api/v1/tenants/${DEMO.tenant}${path}`)).json();
    try {
      await signInTo(page, server.url, DEMO.owner, DEMO.password);

      expect(await ask(`/audit/verify?expect=${head}`)).toMatchObject({ broken: null });
      const listed = (await ask("/plans")).plans;
      expect(listed).toHaveLength(plans);
      for (const { id } of listed) expect((await ask(`/plans/${id}`)).plan.steps).not.toEqual([]);
      expect(await ask("/configuration")).toMatchObject({
        apps: [{ key: "notes" }],
        agents: [{ name: "assistant" }, { name: "librarian" }],
        rules: [{ name: "comments-pass" }, { name: "private-stays-private" }, { name: "two-for-deletes" }],
      });
      await page.goto(`${server.url}/t/${DEMO.tenant}/plans/${listed.find(({ counts }) => counts.stale).id}`);
      await expect(page.getByRole("main")).toContainText("Friday afternoon, one crate each");
    } finally {
      await server.stop();
      storage.remove();
    }
  });
}
