import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";

test("a write waits for approval, and is then sent once", async ({ tenant, notes }) => {
  const { data: before } = await notes.direct.get("/notes/1");
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  expect(plan).toMatchObject({ status: "pending", approval: "awaiting" });
  expect(plan.steps[0].changes).toEqual([{ field: "title", before: before.title, after: "A new title" }]);
  expect(notes.app.writes()).toEqual([]);

  await tenant.approve(plan);

  expect(await notes.agent.ended(plan)).toMatchObject({ status: "completed", approval: "approved" });
  expect(notes.app.writes()).toMatchObject([
    { method: "PATCH", path: "/api/le_main/notes/1", body: { title: "A new title" } },
  ]);
  expect((await notes.direct.get("/notes/1")).data.title).toBe("A new title");
});
