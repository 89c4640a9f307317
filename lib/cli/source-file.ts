import { readFileSync, statSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { segmentsOf } from "@/lib/contract/values";
import type { Issue } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";
import { CommandError, EXIT } from "./exit";

/** A YAML or JSON file that can say on which line each of its values stands. */
export interface SourceFile {
  readonly value: Json;
  /** One line a fault: file, line, column, path and cure. */
  report(issues: readonly Issue[]): string;
}

function readText(file: string): string {
  try {
    if (statSync(file).size <= DEFAULT_LIMITS.document_bytes)
      return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    if (error instanceof TypeError) throw new CommandError(`${file}: This is not UTF-8 text. Save it as UTF-8.`);
    throw new CommandError(
      `${file}: Cannot read it (${(error as NodeJS.ErrnoException).code}). Check the path.`,
      EXIT.usage,
    );
  }
  throw new CommandError(`${file}: It is over the limit of ${DEFAULT_LIMITS.document_bytes} bytes. Split it.`);
}

/** The offset of the deepest part of `path` that the file has: a missing key is reported at its parent. */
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

export function readSourceFile(file: string): SourceFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), {
    lineCounter,
    intAsBigInt: true,
    merge: true,
    prettyErrors: false,
    logLevel: "silent",
  });
  const at = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  if (document.errors.length > 0)
    throw new CommandError(document.errors.map(({ pos, message }) => `${at(pos[0])}: ${message}`).join("\n"));
  const reviver = (_: unknown, value: unknown): unknown =>
    typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  try {
    return {
      value: document.toJS({ reviver, maxAliasCount: 10_000 }),
      report: (issues) =>
        issues.map(({ path, message }) => `${at(offsetOf(document, path))}: ${path || "/"}: ${message}`).join("\n"),
    };
  } catch (error) {
    throw new CommandError(`${file}: Its aliases cannot be resolved: ${(error as Error).message}`);
  }
}
