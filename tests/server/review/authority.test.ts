import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";
import { carryOut } from "./helpers";

const writer = (attributes) => ({ members: [{ email: WRITER, roles: ["note-taker"], attributes }] });

test("a Step is sent as the person for whom it was approved, or not at all", async ({ tenant, notes }) => {
  const kept = await notes.proposeUpdate(1, { title: "A" });
  const plan = await notes.proposeUpdate(2, { title: "B" });
  await tenant.apply(writer({ login: "writer", desk: "4" }));
  expect((await carryOut(tenant, notes, kept)).status).toBe("completed");

  await tenant.apply(writer({ login: "editor" }));
  const changed = expect.stringContaining("x-acting-user");
  expect((await tenant.owner.get(`/plans/${plan.id}/warnings`)).warnings).toMatchObject([{ unchecked: changed }]);
  expect((await carryOut(tenant, notes, plan)).steps).toMatchObject([{ status: "failed", error: { detail: changed } }]);
  expect(notes.app.writes().map(({ headers }) => headers["x-acting-user"])).toEqual(["writer"]);
});
