import { readFileSync, statSync } from "node:fs";
import { type LocatedIssue, parseSource } from "@/lib/contract/schema/source";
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

/** For `report`, so that nobody takes them for faults. */
export function asWarnings(warnings: readonly Issue[]): Issue[] {
  return warnings.map(({ path, message }) => ({ path, message: `Warning: ${message}` }));
}

export function readText(file: string): string {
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

export function readSourceFile(file: string): SourceFile {
  const spell = (issues: readonly LocatedIssue[]): string =>
    issues
      .map(({ line, column, path, message }) => `${file}:${line}:${column}: ${path && `${path}: `}${message}`)
      .join("\n");
  const parsed = parseSource(readText(file), DEFAULT_LIMITS);
  if (!parsed.ok) throw new CommandError(spell(parsed.issues));
  return { value: parsed.value.value, report: (issues) => spell(parsed.value.locate(issues)) };
}
