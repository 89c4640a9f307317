import { afterEach, expect, test, vi } from "vitest";
import { Batch } from "@/lib/platform/database/batch";
import { Lanes } from "@/lib/platform/lanes";
import { Rate } from "@/lib/platform/rate";

afterEach(() => vi.useRealTimers());

test("look-ups share a query, but never one that began before they asked", async () => {
  const queries = [];
  const batch = new Batch((keys) => new Promise((answer, fail) => queries.push({ keys, answer, fail })));
  const early = [batch.find("a"), batch.find("a"), batch.find("b")];
  await expect.poll(() => queries.length).toBe(1);
  const late = batch.find("a");
  queries[0].answer([{ key: "a", revoked: false }]);
  expect(await Promise.all(early)).toEqual([{ key: "a", revoked: false }, { key: "a", revoked: false }, undefined]);

  await expect.poll(() => queries.map(({ keys }) => keys)).toEqual([["a", "b"], ["a"]]);
  const afterFailure = batch.find("a");
  queries[1].fail(new Error("The database is down"));
  await expect(late).rejects.toThrow("down");
  await expect.poll(() => queries.length).toBe(3);
  queries[2].answer([{ key: "a", revoked: true }]);
  expect(await afterFailure).toEqual({ key: "a", revoked: true });
});

test("a rate allows its burst, and then what has accrued", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const rate = new Rate("proposals", 50, 200);
  const allowed = (key: string) => {
    let count = 0;
    expect(() => {
      for (; count < 1_000; count++) rate.take(key);
    }).toThrow("50 proposals a second, in bursts of 200");
    return count;
  };
  expect([allowed("a"), allowed("a"), allowed("b")]).toEqual([200, 0, 200]);
  vi.advanceTimersByTime(1_000);
  expect(allowed("a")).toBe(50);
  vi.advanceTimersByTime(60_000);
  expect(allowed("a")).toBe(200);
});

test("a lane runs its tasks in order, so many at once, also after one fails", async () => {
  const lanes = new Lanes(2);
  const started = [];
  const run = (key: string, name: string) =>
    lanes.run(key, () => new Promise((end, fail) => started.push({ name, end, fail })));
  const names = () => started.map(({ name }) => name).join("");
  const [first] = [run("x", "a"), run("x", "b"), run("x", "c"), run("x", "d"), run("y", "e")];
  expect(names()).toBe("abe");
  started[0].fail(new Error("It failed"));
  await expect(first).rejects.toThrow("It failed");
  run("x", "f");
  await expect.poll(names).toBe("abec");
  started[1].end();
  await expect.poll(names).toBe("abecd");
});
