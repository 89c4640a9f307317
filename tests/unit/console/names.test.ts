import { expect, it } from "vitest";
import { tellApart } from "@/lib/plans/words/names";

it("adds the id to a name that another record in the Plan has too, or that could pass for an id", () => {
  const steps = [
    { owner: { 1: "Ann Lee", 2: "Bo Lee" }, version: { 3: "12" } },
    { author: { 4: "ann  Lee", 2: "Bo Lee", "$step0/id": "Bo Lee" } },
  ];
  expect(tellApart(steps)).toEqual([
    { owner: { 1: "Ann Lee (#1)", 2: "Bo Lee" }, version: { 3: "12 (#3)" } },
    { author: { 4: "ann  Lee (#4)", 2: "Bo Lee", "$step0/id": "Bo Lee" } },
  ]);
});
