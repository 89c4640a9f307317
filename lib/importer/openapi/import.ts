import type { Contract } from "@/lib/contract/schema/contract";
import type { Hints } from "@/lib/importer/hints";
import { keepEffects, keepUnconfirmedOut } from "@/lib/importer/keep-effects";
import { makeSound } from "@/lib/importer/make-sound";
import type { Note } from "@/lib/importer/report";
import { Problem } from "@/lib/platform/errors";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";
import { draftContract } from "./declare/draft-contract";
import { openDocument } from "./document/document";
import { type DocumentLimits, parseDocument, unreadable } from "./document/parse-document";
import { type Merged, mergeContracts, withMarks } from "./merge";

export interface ImportOptions {
  /** The App's key. Default: one made from the document's title. */
  readonly key?: string;
  /** The Contract to bring up to date, whose edits are kept. */
  readonly into?: Contract;
  readonly limits?: DocumentLimits;
}

export type Imported = Merged & { hints: Hints; notes: Note[] };

/** An OpenAPI document as a Contract that compiles. Nothing is fetched. */
export function importOpenApi(text: string, { key, into, limits = DEFAULT_LIMITS }: ImportOptions = {}): Imported {
  if (into?.protocol === "mcp")
    throw new Problem("invalid_input", `${into.name} is an MCP server. Import its tools, not an OpenAPI document.`);
  const slips: Note[] = [];
  const { root, faults } = openDocument(parseDocument(text, limits, slips));
  const notes = [...slips, ...faults];
  const draft = draftContract(root, notes, { key: into?.key ?? key, earlier: into });
  const fresh = makeSound(draft.contract, notes);
  if (!fresh.resources?.length && !fresh.tools?.length) {
    const cause = notes.find(({ kind }) => kind === "fault" || kind === "left_out");
    throw unreadable(
      `/paths: No operation can be imported. ${cause ? `${cause.about}: ${cause.message}` : "Describe some."}`,
    );
  }
  const { hints } = draft;
  if (!into) {
    const whole = withMarks(fresh);
    return { contract: whole, whole, hints, notes };
  }
  const merged = mergeContracts(into, fresh, notes);
  const contract = keepUnconfirmedOut(into, keepEffects(into, merged.contract, notes), notes);
  // Which POSTs only read was settled in the earlier Contract.
  const said = notes.filter(({ kind }) => kind !== "read_only");
  return { contract, whole: keepEffects(into, merged.whole, []), hints, notes: said };
}
