import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
  YAMLParseError,
} from "yaml";
import { segmentsOf } from "@/lib/contract/values";
import type { Issue } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import { DROPPED_TAG, keepKeysAsTyped, misreadValues, type Slip } from "./misread";

export type LocatedIssue = Issue & { line: number; column: number };

/** YAML or JSON that can say where each of its values stands. */
export interface Source {
  readonly value: Json;
  /** In the order of the text. */
  locate(issues: readonly Issue[]): LocatedIssue[];
}

type SourceLimits = Pick<Limits, "document_bytes" | "document_nesting">;

const USUAL_CURE = "Check the indentation, brackets and commas, and quote a value that holds { } : ! or #.";

/** Where the parser's own message speaks to a programmer, or names no cure. */
const SYNTAX_FAULTS: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: "This key is given twice. Keep one.",
  MULTILINE_IMPLICIT_KEY:
    'This line is no "key: value". Remove a Markdown fence or a // comment, and put a plain space after the colon.',
  BLOCK_AS_IMPLICIT_KEY: 'This value holds ": ", or the next line is indented too far. Quote it, or align that line.',
  MULTIPLE_DOCS: 'A second document starts here. Remove the "---", or put it in a file of its own.',
  TAG_RESOLVE_FAILED: DROPPED_TAG,
  TAB_AS_INDENT: "YAML cannot be indented with tabs. Use spaces.",
};

/** The parser's own check compares every pair of keys. */
function repeatedKeys(document: Document): YAMLParseError[] {
  const errors: YAMLParseError[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        const [start = 0, end = 0] = key.range ?? [];
        if (seen.has(String(key.value))) errors.push(new YAMLParseError([start, end], "DUPLICATE_KEY", ""));
        seen.add(String(key.value));
      }
    },
  });
  return errors;
}

function slipOf({ pos, code, message }: YAMLError): Slip {
  return { offset: pos[0], message: SYNTAX_FAULTS[code] ?? `${message}. ${USUAL_CURE}` };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text.trimStart());
    return true;
  } catch {
    return false;
  }
}

/** One slip of syntax sets off many more reports, so only the first means something. */
function firstSlip({ errors, warnings }: Document): Slip[] {
  return [...errors.slice(0, 1), ...warnings.slice(0, 1)]
    .map(slipOf)
    .sort((a, b) => a.offset - b.offset)
    .slice(0, 1);
}

/** A warning counts too: it means that the parser has guessed, or has dropped something. */
function slipsIn(document: Document, text: string): Slip[] {
  if (document.errors.length > 0) return firstSlip(document);
  keepKeysAsTyped(document);
  const reported = [...document.warnings, ...repeatedKeys(document)].map(slipOf);
  // In JSON, text is always quoted.
  return [...reported, ...(isJson(text) ? [] : misreadValues(document))].sort((a, b) => a.offset - b.offset);
}

/** Copies what each alias names, within the limits: a few lines of aliases can stand for gigabytes. */
function expand(root: unknown, { document_bytes, document_nesting }: SourceLimits): Json {
  let room = document_bytes;
  const copy = (value: unknown, depth: number): Json => {
    room -= typeof value === "string" ? value.length + 2 : 2;
    if (room < 0) throw new RangeError(`With its aliases, it is over the limit of ${document_bytes} bytes`);
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (typeof value !== "object" || value === null) return value as Json;
    if (depth > document_nesting) throw new RangeError(`It nests deeper than the limit of ${document_nesting} levels`);
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    // Editors find the JSON Schema of a file under "$schema".
    const members = Object.entries(value).filter(([key]) => depth > 1 || key !== "$schema");
    return Object.fromEntries(members.map(([key, member]) => [copy(key, depth), copy(member, depth + 1)]));
  };
  return copy(root, 1);
}

/** The offset of the deepest part of `path` that the text has: a missing key is reported at its parent. */
function offsetOf(document: Document, path: string): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const segment of segmentsOf(path)) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === segment) : undefined;
    node = isSeq(node) ? node.items[Number(segment)] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

function read(text: string): { document: Document; at(offset: number, issue: Issue): LocatedIssue } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    lineCounter,
    schema: "core",
    resolveKnownTags: false,
    intAsBigInt: true,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const at = (offset: number, issue: Issue): LocatedIssue => {
    const { line, col } = lineCounter.linePos(offset);
    return { ...issue, line, column: col };
  };
  return { document, at };
}

/** For a text that another parser has refused, so that a slip has the same words wherever it is met. */
export function firstSyntaxFault(text: string): LocatedIssue | undefined {
  const { document, at } = read(text);
  const [slip] = firstSlip(document);
  return slip && at(slip.offset, { path: "", message: slip.message });
}

export function parseSource(
  text: string,
  limits: SourceLimits,
): { ok: true; value: Source } | { ok: false; issues: LocatedIssue[] } {
  const { document, at } = read(text);
  const locate: Source["locate"] = (issues) =>
    issues
      .map((issue) => at(offsetOf(document, issue.path), issue))
      .sort((a, b) => a.line - b.line || a.column - b.column);
  try {
    const issues = slipsIn(document, text).map(({ offset, message }) => at(offset, { path: "", message }));
    if (issues.length > 0) return { ok: false, issues };
    return { ok: true, value: { value: expand(document.toJS({ maxAliasCount: 10_000 }), limits), locate } };
  } catch (error) {
    const cure = "Simplify its aliases and nesting, and quote a value that starts with *.";
    return { ok: false, issues: locate([{ path: "", message: `${(error as Error).message}. ${cure}` }]) };
  }
}
