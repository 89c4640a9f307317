import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { listQuery } from "@/lib/connectors/http/request";
import type { Resource } from "@/lib/contract/catalog";
import { readField } from "@/lib/contract/records/fields";
import { belongsToParent, visibleRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { compiled, effectsOf } from "./contracts";

const configuration = parse(readFileSync(new URL("../../../examples/gitea/countersign.yaml", import.meta.url), "utf8"));
const gitea = compiled(configuration.apps[0]);
const resource = (key: string): Resource => gitea.resources.get(key) as Resource;

const SITE = "https://git.example.com/acme/site";
const user = { id: 2, login: "writer", email: "writer@example.com", login_name: "writer@example.com" };
const issue = {
  id: 907,
  number: 7,
  user,
  assignee: user,
  assignees: [user],
  labels: [{ id: 3, name: "bug" }],
  milestone: { id: 5, title: "Launch" },
};

test("the Contract compiles to these operations, and claims no create to be repeatable", () => {
  const standard = (key: string): Record<string, string> => ({
    [`${key}.list`]: "read-only",
    [`${key}.detail`]: "read-only",
    [`${key}.create`]: "non-idempotent",
    [`${key}.update`]: "reconcilable",
  });

  expect(effectsOf(gitea)).toEqual({
    "repository.list": "read-only",
    "repository.detail": "read-only",
    ...standard("issue"),
    "issue.close": "reconcilable",
    "issue.reopen": "reconcilable",
    "issue.set_labels": "reconcilable",
    "issue.clear_milestone": "reconcilable",
    ...standard("comment"),
    "comment.delete": "reconcilable",
    ...standard("label"),
    "label.delete": "reconcilable",
    ...standard("milestone"),
    "milestone.delete": "reconcilable",
  });
});

test("an issue is known by its number, and a repository by its owner and name", () => {
  expect(recordId(resource("issue"), issue)).toBe("7");
  expect(recordId(resource("repository"), { id: 1, name: "site", owner: user })).toBe("writer/site");
});

test("an issue shows its author's login, but no e-mail address and not Gitea's own id", () => {
  const shown = visibleRecord(resource("issue"), issue);

  expect(shown).toMatchObject({ number: 7, author: "writer", label_names: ["bug"] });
  expect(shown).not.toHaveProperty("id");
  expect(JSON.stringify(shown)).not.toContain("@");
});

test("labels, assignees and the milestone are compared in the form in which they are written", () => {
  const values = ["labels", "assignees", "milestone"].map((field) => readField(resource("issue"), issue, field));
  expect(values).toEqual([[3], ["writer"], 5]);
});

test("a list of issues takes in closed ones, and filters by the names of labels", () => {
  const query = listQuery(resource("issue"), { filter: { label_names: ["bug", "docs"] } });
  expect(Object.fromEntries(query)).toEqual({ state: "all", type: "issues", labels: "bug,docs" });
});

test("a pull request is not an issue, and a comment belongs only to its own issue", () => {
  const target = { context: {}, parent: { owner: "acme", repo: "site", issue: "7" }, id: null };

  expect(belongsToParent(resource("issue"), { html_url: `${SITE}/issues/7` }, target)).toBe(true);
  expect(belongsToParent(resource("issue"), { html_url: `${SITE}/pulls/7` }, target)).toBe(false);
  expect(belongsToParent(resource("comment"), { issue_url: `${SITE}/issues/7` }, target)).toBe(true);
  expect(belongsToParent(resource("comment"), { issue_url: `${SITE}/issues/77` }, target)).toBe(false);
});
