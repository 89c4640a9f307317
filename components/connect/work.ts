import type { ConfigChange } from "@/lib/apply/applying";
import { canonicalText } from "@/lib/contract/values";
import type { Correction, Edit } from "@/lib/importer/correction";
import type { Trial } from "@/lib/importer/trial/trial";
import { isObject, type Json } from "@/lib/platform/json";
import { firstPicked, type Picked } from "./access";
import { type ConnectionDraft, firstDraft } from "./connection-draft";
import type { Imported } from "./imported";
import type { Listed } from "./server-form";
import { NO_CHOICES, type ToolChoices } from "./tool-choices";

/** All that a person has decided about an imported App. */
export type Work = {
  imported: Imported;
  picked: Picked;
  /** The POST routes that the person says only read. */
  confirmed: ReadonlySet<string>;
  draft: ConnectionDraft;
  /** What the tests so far have offered. */
  corrections: readonly Correction[];
  /** The keys of the edits that the person has unticked. */
  declined: readonly string[];
  /** The last test, which holds only while `of` is what would be tested. */
  tested?: { of: string; trial: Trial } | undefined;
};

export type Verdict = "passed" | "failed" | "untested";

export type Done = { name: string; agent: string; changes: ConfigChange[]; attributes: string[]; verdict: Verdict };

export function verdictOf(trial: Trial | undefined): Verdict {
  const outcomes = trial?.results.map(({ outcome }) => outcome) ?? [];
  if (outcomes.includes("read") || outcomes.includes("empty")) return "passed";
  return outcomes.includes("failed") ? "failed" : "untested";
}

export type WizardState = {
  source: string;
  /** What the first step was given for an OpenAPI document. */
  entry: { address: string; key: string };
  listed?: Listed | undefined;
  choices: ToolChoices;
  work?: Work | undefined;
  done?: Done | undefined;
  /** The names of the values that were typed before a reload, and not kept. */
  forgotten: readonly string[];
};

export function firstState(source: string): WizardState {
  return { source, entry: { address: "", key: "" }, choices: NO_CHOICES, forgotten: [] };
}

function isHiding({ value }: Edit): boolean {
  return isObject(value) && value.hidden === true;
}

function hides({ edits }: Correction): boolean {
  return edits.some(isHiding);
}

/** By what it changes, since the next test may word it differently. */
function keysOf({ resource, edits }: Correction): string[] {
  return edits.map((edit) => JSON.stringify([resource, edit.path, isHiding(edit)]));
}

export function isDeclined({ declined }: Work, correction: Correction): boolean {
  return keysOf(correction).some((key) => declined.includes(key));
}

export function declining({ declined }: Work, correction: Correction, isWanted: boolean): string[] {
  const keys = keysOf(correction);
  return isWanted ? declined.filter((key) => !keys.includes(key)) : [...declined, ...keys];
}

/** What hides a field comes last, so that no other correction declares it again. */
export function acceptedCorrections(work: Work): Correction[] {
  return work.corrections.filter((each) => !isDeclined(work, each)).sort((a, b) => Number(hides(a)) - Number(hides(b)));
}

/** A test replaces what was offered for each Resource that it read. A secret that was seen once stays a secret. */
export function correctionsAfter(before: readonly Correction[], { results }: Trial): Correction[] {
  const offered = results.flatMap(({ corrections }) => corrections);
  const again = new Set(offered.flatMap(keysOf));
  const read = results.flatMap(({ resource, outcome }) => (outcome === "read" ? resource : []));
  const stands = (old: Correction): boolean =>
    !keysOf(old).some((key) => again.has(key)) && (hides(old) || !read.includes(old.resource));
  return [...offered, ...before.filter(stands)];
}

function originOf(address = ""): string {
  return URL.canParse(address) ? new URL(address).origin : "";
}

function isSameApp(a: Imported, b: Imported): boolean {
  const [first, second] = [originOf(a.url), originOf(b.url)];
  return (
    a.contract.name === b.contract.name &&
    a.contract.protocol === b.contract.protocol &&
    !a.readyMade === !b.readyMade &&
    (first === second || !first || !second)
  );
}

/** Someone who came back to change the key, or a tool, has nothing to enter again. */
export function workOn(imported: Imported, { work, listed }: WizardState): Work {
  const { contract } = imported;
  const isServer = contract.protocol === "mcp";
  if (!work || !isSameApp(work.imported, imported)) {
    const draft = { ...firstDraft(imported), ...(isServer && listed?.reached) };
    return { imported, draft, picked: firstPicked(contract), confirmed: new Set(), corrections: [], declined: [] };
  }
  const routesOf = (of: Imported, key: string): string =>
    canonicalText((of.contract.resources?.find((each) => each.key === key)?.operations ?? null) as Json);
  const corrections = work.corrections.filter(
    (each) => hides(each) || routesOf(work.imported, each.resource) === routesOf(imported, each.resource),
  );
  const picked = firstPicked(contract, { contract: work.imported.contract, picked: work.picked });
  return { ...work, imported, corrections, picked, tested: undefined };
}
