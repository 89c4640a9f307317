// Only here does js-yaml stand in for `yaml`, which builds a tree of the source first. On 8 MB that takes eight times as
// long, and on the 32 MB that a document may have it runs out of an import's 1 GB of heap.
import { load, YAMLException } from "js-yaml";
import { firstSyntaxFault } from "@/lib/contract/schema/source";
import type { Note } from "@/lib/importer/report";
import { Problem, pointer } from "@/lib/platform/errors";
import { type Json, nestsDeeperThan } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import { settleScalars, YAML_SCHEMA } from "./typed-scalars";

export type DocumentLimits = Pick<Limits, "document_bytes" | "document_nesting">;

/** Up to this length, `yaml` reads a faulty text again, to name the slip as `check` does. */
const LONGEST_REREAD = 2 * 1024 * 1024;
/** No value takes less room than this when it is written out. */
const BYTES_A_VALUE = 8;

export function unreadable(detail: string): Problem {
  return new Problem("invalid_input", detail);
}

function tooDeep({ document_nesting }: DocumentLimits, place = ""): Problem {
  return new Problem("too_large", `It nests deeper than the limit of ${document_nesting} levels${place}. Flatten it.`);
}

/** Aliases can make a small text stand for a vast or an endless document. */
function checkExpansion(root: Json, limits: DocumentLimits): void {
  let left = limits.document_bytes / BYTES_A_VALUE;
  const path: string[] = [];
  const visit = (value: Json): void => {
    if (--left < 0) throw new Problem("too_large", "Its aliases expand past the size limit. Use $ref in their place.");
    if (typeof value !== "object" || value === null) return;
    if (path.length >= limits.document_nesting) throw tooDeep(limits, `, under ${pointer(...path.slice(0, 6))}`);
    for (const [key, member] of Object.entries(value)) {
      path.push(key);
      visit(member);
      path.pop();
    }
  };
  visit(root);
}

function parseYaml(text: string, limits: DocumentLimits, notes: Note[], json = false): Json {
  try {
    const options = { maxDepth: limits.document_nesting + 1, maxTotalMergeKeys: 1_000_000 };
    // With `json`, the last of two equal keys counts, as it does in a JSON file.
    const value = load(text, { ...options, schema: YAML_SCHEMA, json }) as Json;
    checkExpansion(value, limits);
    return settleScalars(value);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? ` at line ${error.mark.line + 1}, column ${error.mark.column + 1}` : "";
    if (error.reason.includes("maxDepth")) throw tooDeep(limits, place);
    if (!json && error.reason.includes("duplicated mapping key")) {
      const message = "This key is given twice, and the last one counts. Keep one.";
      notes.push({ kind: "fault", about: `Line ${(error.mark?.line ?? 0) + 1}`, message });
      return parseYaml(text, limits, notes, true);
    }
    const slip = text.length <= LONGEST_REREAD && firstSyntaxFault(text);
    if (slip)
      throw unreadable(`This is not valid JSON or YAML at line ${slip.line}, column ${slip.column}: ${slip.message}`);
    throw unreadable(`This is not valid JSON or YAML${place}: ${error.reason}. Correct it and try again.`);
  }
}

export function parseDocument(text: string, limits: DocumentLimits, notes: Note[] = []): Json {
  if (Buffer.byteLength(text) > limits.document_bytes) {
    throw new Problem("too_large", `The document is over the limit of ${limits.document_bytes} bytes. Split it.`);
  }
  const start = text.trimStart().charAt(0);
  if (start === "") throw unreadable("The file is empty. Give an OpenAPI document in JSON or YAML.");
  if (start === "<") throw unreadable("This is HTML or XML. Give the OpenAPI document itself, in JSON or YAML.");
  if (start !== "{" || nestsDeeperThan(text, limits.document_nesting)) return parseYaml(text, limits, notes);
  try {
    return JSON.parse(text.trimStart());
  } catch {
    // JSON is YAML too, and that parser names the line of the fault.
    return parseYaml(text, limits, notes);
  }
}
